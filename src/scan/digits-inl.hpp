// Digits on vectors, for the kernels that read numbers. Highway includes this once for each target.
#if defined(ROWCALL_SCAN_DIGITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ROWCALL_SCAN_DIGITS_INL
#undef ROWCALL_SCAN_DIGITS_INL
#else
#define ROWCALL_SCAN_DIGITS_INL
#endif

#include <cstddef>
#include <cstdint>

#include "scan/scanner-inl.hpp"

#if HWY_TARGET != HWY_SCALAR
HWY_BEFORE_NAMESPACE();
namespace rowcall::scan::HWY_NAMESPACE {

// Each 64-bit lane holds eight bytes of one value; a longer value has a lane in each of two or three vectors.
using Lanes = hn::Repartition<std::int64_t, Bytes>;
using Word = hn::Vec<Lanes>;

template <class T, class V>
HWY_INLINE auto as(V vector) {
  return hn::BitCast(hn::Repartition<T, Bytes>{}, vector);
}

HWY_INLINE Word each_lane(std::int64_t value) { return hn::Set(Lanes{}, value); }

/// How far each byte of word `index`, counted from the value's end, is from that end: 1 for its last.
HWY_INLINE auto distances(int index) {
  return as<std::int8_t>(each_lane(0x0102030405060708 + index * 0x0808080808080808));
}

HWY_INLINE Word times(Word small, std::uint32_t factor) {
  return as<std::int64_t>(hn::MulEven(as<std::uint32_t>(small), as<std::uint32_t>(each_lane(factor))));
}

HWY_INLINE Word eight_digits(Word digits) {
  std::int64_t tens_and_ones = 0x0A010A010A010A01;
  asm("" : "+r"(tens_and_ones));  // If GCC knows the factor, it spends six shifts and additions to save one product.
  const auto pairs = hn::ShiftRight<8>(as<std::uint16_t>(digits) * as<std::uint16_t>(each_lane(tens_and_ones)));
  const hn::Repartition<std::int32_t, Bytes> d;
  auto odd = hn::Zero(d);
  const auto even = hn::ReorderWidenMulAccumulate(d, as<std::int16_t>(pairs),
                                                  as<std::int16_t>(each_lane(0x0001006400010064)), hn::Zero(d), odd);
  const auto fours = as<std::uint64_t>(hn::RearrangeToOddPlusEven(even, odd));
  return times(as<std::int64_t>(fours), 10'000) + as<std::int64_t>(hn::ShiftRight<32>(fours));
}

struct Unpacked {
  Word size;
  Word minus;    ///< All ones, or none.
  Word largest;  ///< A byte above 9 shows that it is no packed number.
};

/// Of fifteen packed digits and their sign.
HWY_INLINE Unpacked unpack(Word bytes) {
  const Word sign = as<std::int64_t>(hn::ShiftRight<56>(as<std::uint64_t>(bytes))) & each_lane(0xF);
  const Word minus = hn::VecFromMask(Lanes{}, hn::Or(sign == each_lane(0xD), sign == each_lane(0xB)));
  // The last byte's one digit counts as its ones.
  const Word upper = as<std::int64_t>(hn::ShiftRight<4>(as<std::uint64_t>(bytes)));
  const Word seven = each_lane(0x000F0F0F0F0F0F0F);
  const Word tens = upper & seven;
  const Word ones = (bytes & seven) | (upper & each_lane(0x0F00000000000000));
  const auto pairs =
      as<std::uint16_t>(tens) * as<std::uint16_t>(each_lane(0x000A000A000A000A)) + as<std::uint16_t>(ones);
  const auto firsts = as<std::uint16_t>(as<std::int64_t>(pairs) & each_lane(0x00FF00FF00FF00FF));
  const auto fours = firsts * as<std::uint16_t>(each_lane(0x000A006400640064)) + hn::ShiftRight<8>(pairs);
  const hn::Repartition<std::int32_t, Bytes> d;
  auto odd = hn::Zero(d);
  const auto even = hn::ReorderWidenMulAccumulate(d, as<std::int16_t>(fours),
                                                  as<std::int16_t>(each_lane(0x000103E800012710)), hn::Zero(d), odd);
  const auto eights = as<std::uint64_t>(hn::RearrangeToOddPlusEven(even, odd));
  const Word size = times(as<std::int64_t>(eights), 10'000'000) + as<std::int64_t>(hn::ShiftRight<32>(eights));
  // A sign is A to F, so 19 less the sign is at most 9.
  const auto largest =
      hn::Max(hn::Max(as<std::uint8_t>(tens), as<std::uint8_t>(ones)), as<std::uint8_t>(each_lane(19) - sign));
  return {size, minus, as<std::int64_t>(largest)};
}

/// The 16 bytes before `end(row)` of every second row from `first`, one in each block of the vector.
template <class End>
HWY_INLINE Word load_tails(End end, std::size_t first) {
  const auto load = [&](std::size_t row) HWY_ATTR {
    return hn::BitCast(hn::Full128<std::int64_t>{},
                       hn::LoadU(hn::Full128<std::uint8_t>{}, reinterpret_cast<const std::uint8_t*>(end(row) - 16)));
  };
#if HWY_MAX_BYTES > 16
  return hn::Combine(Lanes{}, load(first + 2), load(first));
#else
  return load(first);
#endif
}

}  // namespace rowcall::scan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
