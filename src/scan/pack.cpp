#include "scan/pack.hpp"

#include <algorithm>
#include <cstring>

#include "scan/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/pack.cpp"
#include <hwy/foreach_target.h>

#include "scan/scanner-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rowcall::scan::HWY_NAMESPACE {

HWY_FLATTEN std::size_t text_bytes(const Span* spans, std::size_t count) {
  std::size_t bytes = 0;
  for (std::size_t row = 0; row < count; ++row) bytes += spans[row].size();
  return bytes;
}

HWY_FLATTEN void pack_text(const char* text, const Span* spans, std::size_t count, std::int32_t* offsets, char* out) {
  std::size_t size = 0;
  offsets[0] = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const Span span = spans[row];
    const char* const from = text + span.begin;
    move_half(from, out + size);
    for (std::uint32_t at = half_window; at < span.size(); at += window_bytes) {
      move_half(from + at, out + size + at);
      move_half(from + at + half_window, out + size + at + half_window);
    }
    size += span.size();
    offsets[row + 1] = static_cast<std::int32_t>(size);
  }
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

}  // namespace rowcall::scan
#endif
