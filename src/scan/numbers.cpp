#include "scan/numbers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include <fast_float/fast_float.h>

#include <rowcall/values/wide.hpp>

#include "scan/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/numbers.cpp"
#include <hwy/foreach_target.h>

#include "scan/scanner-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rowcall::scan::HWY_NAMESPACE {

namespace {

/// Values are read so many at a time, which keeps the words between the passes in the first cache.
constexpr std::size_t chunk = 256;

/// Some rows of a column, as whole numbers with their points taken out.
struct Digits {
  std::int64_t* values;
  std::uint8_t* points;  ///< 0 for none; else one more than the digits after it.
  std::uint8_t max_point;
  bool negative_zero;  ///< May a zero have a minus? A float's would be lost.
};

#if HWY_TARGET == HWY_SCALAR

void read_digits(const Numbers& numbers, const Digits& out) {
  for (std::size_t row = 0; row < numbers.count; ++row) {
    numbers.states[row] = numbers.spans[row].size() == 0 ? State::null : State::unreadable;
    out.values[row] = 0;
    out.points[row] = 0;
  }
}

#else

// Each 64-bit lane holds eight bytes of one value; a longer value has a lane in each of two or three vectors.
using Lanes = hn::Repartition<std::int64_t, Bytes>;
using Word = hn::Vec<Lanes>;

template <class T, class V>
HWY_INLINE auto as(V vector) {
  return hn::BitCast(hn::Repartition<T, Bytes>{}, vector);
}

HWY_INLINE Word each_lane(std::int64_t value) { return hn::Set(Lanes{}, value); }

/// The lowest byte of each lane, in all of its bytes.
HWY_INLINE auto spread(Word lanes) {
  alignas(16) static constexpr std::array<std::uint8_t, 16> lowest{0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8};
  return hn::TableLookupBytes(as<std::int8_t>(lanes), as<std::int8_t>(hn::LoadDup128(Bytes{}, lowest.data())));
}

/// How far each byte of word `index`, counted from the value's end, is from that end: 1 for its last.
HWY_INLINE auto distances(int index) {
  return as<std::int8_t>(each_lane(0x0102030405060708 + index * 0x0808080808080808));
}

HWY_INLINE Word times(Word small, std::uint32_t factor) {
  return as<std::int64_t>(hn::MulEven(as<std::uint32_t>(small), as<std::uint32_t>(each_lane(factor))));
}

HWY_INLINE Word eight_digits(Word digits) {
  const auto pairs = hn::ShiftRight<8>(as<std::uint16_t>(digits) * as<std::uint16_t>(each_lane(0x0A010A010A010A01)));
  const auto hundreds = pairs * as<std::uint16_t>(each_lane(0x0001006400010064));
  const auto fours = as<std::uint64_t>(
      hn::ShiftRight<16>(as<std::uint32_t>(hundreds) + hn::ShiftLeft<16>(as<std::uint32_t>(hundreds))));
  return times(as<std::int64_t>(fours), 10'000) + as<std::int64_t>(hn::ShiftRight<32>(fours));
}

HWY_INLINE void store_bytes(Word lanes, void* out) {
  const hn::Rebind<std::uint8_t, Lanes> narrow;
  hn::StoreU(hn::TruncateTo(narrow, as<std::uint64_t>(lanes)), narrow, static_cast<std::uint8_t*>(out));
}

template <int Words, bool Point>
void read_words(const Numbers numbers, const Digits out) {
  constexpr std::size_t lanes = hn::MaxLanes(Lanes{});
  alignas(32) std::array<std::array<std::int64_t, chunk + lanes>, Words> words;
#pragma GCC unroll 4
  for (std::size_t row = 0; row < numbers.count; ++row) {
    const char* const end = numbers.text + numbers.spans[row].end;
    for (int w = 0; w < Words; ++w) words[w][row] = static_cast<std::int64_t>(detail::load_word(end - 8 * (w + 1)));
  }
  for (auto& word : words) std::fill_n(&word[numbers.count], lanes, 0);

  const hn::RebindToSigned<Bytes> d;
  const Word zero = hn::Zero(Lanes{});
  const Word one = each_lane(1);
  // With no sign, a leading zero stands in for the minus: it is dropped, and does not count as one.
  const auto minus = hn::Set(d, numbers.has_sign ? '-' ^ '0' : 0);
  const auto point_mark = hn::Set(d, static_cast<std::int8_t>(numbers.point ^ '0'));
  for (std::size_t row = 0; row < numbers.count; row += lanes) {
    const auto spans =
        as<std::uint64_t>(hn::LoadU(Bytes{}, reinterpret_cast<const std::uint8_t*>(numbers.spans + row)));
    const Word size = as<std::int64_t>(hn::ShiftRight<32>(spans - hn::ShiftLeft<32>(spans)));
    const auto sizes = spread(size);

    Word digits[Words + 1];
    Word signs = zero;
    Word point = zero;
    for (int w = 0; w < Words; ++w) {
      auto bytes = hn::IfThenZeroElse(distances(w) > sizes,
                                      as<std::int8_t>(hn::Load(Lanes{}, &words[w][row])) ^ hn::Set(d, '0'));
      const auto sign = hn::IfThenElseZero(hn::And(bytes == minus, distances(w) == sizes), bytes);
      bytes = bytes ^ sign;
      signs = signs | as<std::int64_t>(sign);
      if constexpr (Point) point = point | as<std::int64_t>(hn::IfThenElseZero(bytes == point_mark, distances(w)));
      digits[w] = as<std::int64_t>(bytes);
    }
    digits[Words] = zero;
    const auto positive = signs == zero;
    const Word sign_size = hn::IfThenZeroElse(positive, one);

    auto bad = size > each_lane(8 * Words);
    if constexpr (Point) {
      // The bytes up to the point move one place on, over it. A second point stays, and is found not to be a digit.
      point = as<std::int64_t>(hn::SumsOf8(as<std::uint8_t>(point)));
      const auto stay = spread(hn::IfThenElse(point == zero, each_lane(INT8_MAX), point));
      for (int w = 0; w < Words; ++w) {
        const auto moved =
            hn::ShiftLeft<8>(as<std::uint64_t>(digits[w])) | hn::ShiftRight<56>(as<std::uint64_t>(digits[w + 1]));
        digits[w] =
            as<std::int64_t>(hn::IfThenElse(stay > distances(w), as<std::int8_t>(digits[w]), as<std::int8_t>(moved)));
      }
      bad = hn::Or(bad, hn::Or(point == one, point > each_lane(out.max_point)));
      store_bytes(hn::IfThenZeroElse(bad, point), out.points + row);
    }

    auto largest = as<std::uint8_t>(digits[0]);
    Word value = eight_digits(digits[0]);
    if constexpr (Words >= 2) {
      largest = hn::Max(largest, as<std::uint8_t>(digits[1]));
      value = value + times(eight_digits(digits[1]), 100'000'000);
    }
    if constexpr (Words == 3) {
      constexpr std::uint64_t sixteen_zeros = 10'000'000'000'000'000;
      const Word top = eight_digits(digits[2]);
      largest = hn::Max(largest, as<std::uint8_t>(digits[2]));
      value = value + times(top, sixteen_zeros & UINT32_MAX) + hn::ShiftLeft<32>(times(top, sixteen_zeros >> 32U));
      bad = hn::Or(bad, top > each_lane(INT64_MAX / sixteen_zeros - 1));
    }
    bad = hn::Or(bad, hn::Not(as<std::int64_t>(hn::SaturatedSub(largest, splat(9))) == zero));
    bad = hn::Or(bad, size == sign_size);
    if (!out.negative_zero) bad = hn::Or(bad, hn::AndNot(positive, value == zero));

    hn::StoreU(hn::IfThenZeroElse(bad, hn::IfThenElse(positive, value, zero - value)), Lanes{}, out.values + row);
    store_bytes(hn::IfThenZeroElse(size == zero, one - hn::VecFromMask(Lanes{}, bad)), numbers.states + row);
  }
}

template <bool Point>
void read_sized(const Numbers& numbers, const Digits& out) {
  std::uint32_t longest = 0;
  for (std::size_t row = 0; row < numbers.count; ++row) longest = std::max(longest, numbers.spans[row].size());
  if (longest <= 8) return read_words<1, Point>(numbers, out);
  if (longest <= 16) return read_words<2, Point>(numbers, out);
  read_words<3, Point>(numbers, out);
}

void read_digits(const Numbers& numbers, const Digits& out) {
  if (numbers.point != 0) return read_sized<true>(numbers, out);
  std::fill_n(out.points, numbers.count, 0);
  read_sized<false>(numbers, out);
}

#endif

/// Calls `use(first row, row count, whole numbers, points)` for each chunk.
template <class Use>
HWY_INLINE void for_each_chunk(const Numbers& numbers, int max_fraction, bool negative_zero, Use use) {
  alignas(32) std::array<std::int64_t, chunk> wholes;
  alignas(32) std::array<std::uint8_t, chunk> points;
  for (std::size_t first = 0; first < numbers.count; first += chunk) {
    Numbers part = numbers;
    part.spans += first;
    part.states += first;
    part.count = std::min(chunk, numbers.count - first);
    read_digits(part, {wholes.data(), points.data(), static_cast<std::uint8_t>(max_fraction + 1), negative_zero});
    use(first, part.count, wholes.data(), points.data());
  }
}

/// By a value's point. Up to 10^22, powers of ten are exact doubles.
constexpr int max_exact_power = 22;
constexpr auto divisors = [] {
  std::array<double, max_exact_power + 2> powers{1, 1};
  for (std::size_t point = 2; point < powers.size(); ++point) powers[point] = powers[point - 1] * 10;
  return powers;
}();

}  // namespace

HWY_FLATTEN void read_ints(const Numbers& numbers, std::int64_t* values) {
  for_each_chunk(numbers, 0, true,
                 [&](std::size_t first, std::size_t count, const std::int64_t* wholes, const std::uint8_t*)
                     HWY_ATTR { std::copy_n(wholes, count, values + first); });
}

HWY_FLATTEN void read_decimals(const Numbers& numbers, int shift, Int128* values) {
  constexpr int max_shift = 18;  // So that a factor fits a word, and a product 38 digits.
  if (shift > max_shift) {
    for (std::size_t row = 0; row < numbers.count; ++row) {
      numbers.states[row] = numbers.spans[row].size() == 0 ? State::null : State::unreadable;
      values[row] = 0;
    }
    return;
  }
  std::array<std::int64_t, max_shift + 2> factors{};
  for (int point = 0; point <= shift + 1; ++point) {
    factors[point] = static_cast<std::int64_t>(detail::powers_of_ten[shift - std::max(point - 1, 0)]);
  }
  for_each_chunk(numbers, shift, true,
                 [&](std::size_t first, std::size_t count, const std::int64_t* wholes, const std::uint8_t* points)
                     HWY_ATTR {
                       Int128* const out = values + first;
                       if (shift == 0) {
                         for (std::size_t row = 0; row < count; ++row)
                           out[row] = {wholes[row] >> 63, static_cast<std::uint64_t>(wholes[row])};
                       } else {
                         for (std::size_t row = 0; row < count; ++row)
                           out[row] = detail::from_wide(detail::Wide{wholes[row]} * factors[points[row]]);
                       }
                     });
}

HWY_FLATTEN void read_floats(const Numbers& numbers, double* values) {
  for_each_chunk(numbers, max_exact_power, false,
                 [&](std::size_t first, std::size_t count, const std::int64_t* wholes, const std::uint8_t* points)
                     HWY_ATTR {
                       // One division of two exact doubles rounds correctly. Longer numbers are not exact, and are done
                       // again.
                       constexpr std::uint64_t exact = std::uint64_t{1} << 53U;
                       std::array<std::uint16_t, chunk> longer;
                       std::size_t longer_count = 0;
                       for (std::size_t row = 0; row < count; ++row) {
                         values[first + row] = static_cast<double>(wholes[row]) / divisors[points[row]];
                         longer[longer_count] = static_cast<std::uint16_t>(row);
                         longer_count += static_cast<std::uint64_t>(wholes[row]) + exact > 2 * exact;
                       }
                       for (std::size_t at = 0; at < longer_count; ++at) {
                         const std::size_t row = longer[at];
                         const auto parts = fast_float::compute_float<fast_float::binary_format<double>>(
                             -std::max(points[row] - 1, 0), static_cast<std::uint64_t>(std::abs(wholes[row])));
                         if (parts.power2 < 0) numbers.states[first + row] = State::unreadable;
                         fast_float::to_float(wholes[row] < 0, parts, values[first + row]);
                       }
                     });
}

}  // namespace rowcall::scan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowcall::scan {

HWY_EXPORT(read_ints);
void read_ints(const Numbers& numbers, std::int64_t* values) { HWY_DYNAMIC_DISPATCH(read_ints)(numbers, values); }

HWY_EXPORT(read_decimals);
void read_decimals(const Numbers& numbers, int shift, Int128* values) {
  HWY_DYNAMIC_DISPATCH(read_decimals)(numbers, shift, values);
}

HWY_EXPORT(read_floats);
void read_floats(const Numbers& numbers, double* values) { HWY_DYNAMIC_DISPATCH(read_floats)(numbers, values); }

}  // namespace rowcall::scan
#endif
