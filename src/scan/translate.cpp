#include "scan/translate.hpp"

#include <algorithm>

#include "scan/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/translate.cpp"
#include <hwy/foreach_target.h>

#include "scan/scanner-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rowcall::scan::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

void translate(std::string_view bytes, const std::array<std::uint8_t, 256>& table, char* out) {
  std::ranges::transform(bytes, out,
                         [&](char byte) { return static_cast<char>(table[static_cast<std::uint8_t>(byte)]); });
}

bool all_ascii(const char* text, const Span* spans, std::size_t count) {
  return std::all_of(spans, spans + count, [text](Span span) {
    return std::ranges::all_of(span.in(text), [](char byte) { return static_cast<std::int8_t>(byte) >= 0; });
  });
}

#else

namespace {

/// Looks up in `Size` entries: a shuffle takes the low four bits, and each higher bit picks one half.
template <int Size>
HWY_INLINE hn::Vec<Bytes> look_up(const std::uint8_t* table, hn::Vec<Bytes> bytes) {
  if constexpr (Size == 16) {
    return hn::TableLookupBytes(hn::LoadDup128(Bytes{}, table), bytes & splat(15));
  } else {
    return hn::IfThenElse(hn::TestBit(bytes, splat(Size / 2)), look_up<Size / 2>(table + Size / 2, bytes),
                          look_up<Size / 2>(table, bytes));
  }
}

}  // namespace

HWY_FLATTEN void translate(std::string_view bytes, const std::array<std::uint8_t, 256>& table, char* out) {
  alignas(16) const std::array<std::uint8_t, 256> aligned = table;
  const Bytes d;
  for (std::size_t at = 0; at < bytes.size(); at += hn::MaxLanes(d)) {
    const auto some = hn::LoadU(d, reinterpret_cast<const std::uint8_t*>(bytes.data() + at));
    hn::StoreU(look_up<256>(aligned.data(), some), d, reinterpret_cast<std::uint8_t*>(out + at));
  }
}

HWY_FLATTEN bool all_ascii(const char* text, const Span* spans, std::size_t count) {
  const hn::RebindToSigned<Bytes> d;
  constexpr std::uint32_t lanes = hn::MaxLanes(d);
  const auto high_bits = [&](std::uint32_t at) HWY_ATTR {
    return bits_of(d, hn::LoadU(d, reinterpret_cast<const std::int8_t*>(text + at)) < hn::Zero(d));
  };
  std::uint64_t found = 0;
  for (std::size_t row = 0; row < count; ++row) {
    std::uint32_t at = spans[row].begin;
    for (; spans[row].end - at > lanes; at += lanes) found |= high_bits(at);
    found |= high_bits(at) & ((std::uint64_t{1} << (spans[row].end - at)) - 1);
  }
  return found == 0;
}

#endif

}  // namespace rowcall::scan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowcall::scan {

HWY_EXPORT(translate);
void translate(std::string_view bytes, const std::array<std::uint8_t, 256>& table, char* out) {
  HWY_DYNAMIC_DISPATCH(translate)(bytes, table, out);
}

HWY_EXPORT(all_ascii);
bool all_ascii(const char* text, const Span* spans, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(all_ascii)(text, spans, count);
}

}  // namespace rowcall::scan
#endif
