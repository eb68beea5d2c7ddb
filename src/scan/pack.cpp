#include "scan/pack.hpp"

#include <algorithm>
#include <cstring>

#include "scan/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/pack.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "scan/scanner-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rowcall::scan::HWY_NAMESPACE {

HWY_FLATTEN std::size_t text_bytes(const Span* spans, std::size_t count) {
  // As words, so that the compiler need not take each span apart.
  std::uint64_t ends = 0;
  std::uint64_t both = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const std::uint64_t word = detail::load_word(spans + row);
    ends += word >> 32U;
    both += word;
  }
  return ends - (both - (ends << 32U));
}

HWY_FLATTEN void pack_text(const char* text, const Span* spans, std::size_t count, std::int32_t* offsets, char* out) {
  std::size_t size = 0;
  offsets[0] = 0;
  const auto pack = [&](auto copy) HWY_ATTR {
#pragma GCC unroll 4
    for (std::size_t row = 0; row < count; ++row) {
      const Span span = spans[row];
      copy(text + span.begin, out + size, span.size());
      size += span.size();
      offsets[row + 1] = static_cast<std::int32_t>(size);
    }
  };
  const std::uint32_t longest = longest_of(spans, count);
  if (longest <= 16) return pack([](const char* from, char* to, std::size_t) HWY_ATTR { std::memcpy(to, from, 16); });
  if (longest <= half_window)
    return pack([](const char* from, char* to, std::size_t) HWY_ATTR { move_half(from, to); });
  pack([](const char* from, char* to, std::size_t bytes) HWY_ATTR {
    std::size_t at = 0;
    do {
      move_half(from + at, to + at);
      move_half(from + at + half_window, to + at + half_window);
    } while ((at += window_bytes) < bytes);
  });
}

HWY_FLATTEN std::size_t pack_bits(const std::uint8_t* zero_or_one, std::size_t count, std::uint8_t* bits) {
  std::size_t ones = 0;
  for (std::size_t row = 0; row < count; row += window_bytes) {
    std::uint64_t mask = 0;
    if (count - row >= window_bytes) {
      mask = Scanner{reinterpret_cast<const char*>(zero_or_one + row)}.equal(1);
    } else {
      for (std::size_t at = row; at < count; ++at) mask |= std::uint64_t{zero_or_one[at] == 1} << (at - row);
    }
    std::memcpy(bits + row / 8, &mask, sizeof mask);
    ones += detail::count_bits(mask);
  }
  return ones;
}

HWY_FLATTEN bool all_valid(const State* states, std::size_t count) {
  std::uint8_t differs = 0;
  for (std::size_t row = 0; row < count; ++row)
    differs |= static_cast<std::uint8_t>(states[row]) ^ static_cast<std::uint8_t>(State::valid);
  return differs == 0;
}

HWY_FLATTEN bool any_failed(const State* states, std::size_t count) {
  std::uint8_t all = 0;
  for (std::size_t row = 0; row < count; ++row) all |= static_cast<std::uint8_t>(states[row]);
  return failed(State{all});
}

HWY_FLATTEN void copy_out(const std::byte* from, std::size_t size, std::byte* to) {
#if HWY_TARGET == HWY_SCALAR
  std::memcpy(to, from, size);
#else
  const auto stream = [=](auto d) HWY_ATTR {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < size; at += hn::MaxLanes(d) * 8) {
      hn::Stream(hn::LoadU(d, reinterpret_cast<const std::uint64_t*>(from + at)), d,
                 reinterpret_cast<std::uint64_t*>(to + at));
    }
  };
  (reinterpret_cast<std::uintptr_t>(to) | size) % half_window == 0
      ? stream(hn::CappedTag<std::uint64_t, half_window / 8>{})
      : stream(hn::Full128<std::uint64_t>{});
#endif
}

HWY_FLATTEN bool offsets_of(const Span* spans, std::size_t count, std::int32_t* offsets) {
  auto* const out = reinterpret_cast<std::uint32_t*>(offsets);
  out[0] = 0;
  if (count == 0 || spans[0].begin != 0) return false;
  std::size_t row = 0;
#if HWY_TARGET != HWY_SCALAR
  const SpanLanes d;
  auto gaps = hn::Zero(d);
  for (; row + hn::MaxLanes(d) < count; row += hn::MaxLanes(d)) {
    const auto first = hn::LoadU(d, &spans[row].end);
    const auto second = hn::LoadU(d, &spans[row + hn::MaxLanes(d) / 2].end);
    const auto ends = hn::ConcatEven(d, second, first);
    gaps = gaps | (ends ^ hn::ConcatOdd(d, second, first));
    hn::StoreU(ends, d, out + row + 1);
  }
  if (!hn::AllTrue(d, gaps == hn::Zero(d))) return false;
#endif
  for (; row < count; ++row) {
    if (spans[row].begin != out[row]) return false;
    out[row + 1] = spans[row].end;
  }
  return true;
}

}  // namespace rowcall::scan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowcall::scan {

HWY_EXPORT(text_bytes);
std::size_t text_bytes(const Span* spans, std::size_t count) { return HWY_DYNAMIC_DISPATCH(text_bytes)(spans, count); }

HWY_EXPORT(pack_text);
void pack_text(const char* text, const Span* spans, std::size_t count, std::int32_t* offsets, char* out) {
  HWY_DYNAMIC_DISPATCH(pack_text)(text, spans, count, offsets, out);
}

HWY_EXPORT(pack_bits);
std::size_t pack_bits(const std::uint8_t* zero_or_one, std::size_t count, std::uint8_t* bits) {
  return HWY_DYNAMIC_DISPATCH(pack_bits)(zero_or_one, count, bits);
}

HWY_EXPORT(all_valid);
bool all_valid(const State* states, std::size_t count) { return HWY_DYNAMIC_DISPATCH(all_valid)(states, count); }

HWY_EXPORT(any_failed);
bool any_failed(const State* states, std::size_t count) { return HWY_DYNAMIC_DISPATCH(any_failed)(states, count); }

void finish_copying_out() { hwy::FlushStream(); }

HWY_EXPORT(copy_out);
void copy_out(const std::byte* from, std::size_t size, std::byte* to) {
  HWY_DYNAMIC_DISPATCH(copy_out)(from, size, to);
}

HWY_EXPORT(offsets_of);
bool offsets_of(const Span* spans, std::size_t count, std::int32_t* offsets) {
  return HWY_DYNAMIC_DISPATCH(offsets_of)(spans, count, offsets);
}

}  // namespace rowcall::scan
#endif
