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

#include "scan/digits-inl.hpp"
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
};

void leave_all(const Numbers& numbers) {
  std::replace(numbers.states, numbers.states + numbers.count, State::valid, State::unreadable);
}

#if HWY_TARGET == HWY_SCALAR

void read_digits(const Numbers& numbers, const Digits& out, bool& /*signs*/) {
  leave_all(numbers);
  std::fill_n(out.values, numbers.count, 0);
  std::fill_n(out.points, numbers.count, 0);
}

#else

/// The lowest byte of each lane, in all of its bytes.
HWY_INLINE auto spread(Word lanes) {
  alignas(16) static constexpr std::array<std::uint8_t, 16> lowest{0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8};
  return hn::TableLookupBytes(as<std::int8_t>(lanes), as<std::int8_t>(hn::LoadDup128(Bytes{}, lowest.data())));
}

HWY_INLINE void store_bytes(Word lanes, void* out) {
  const hn::Rebind<std::uint8_t, Lanes> narrow;
  hn::StoreU(hn::TruncateTo(narrow, as<std::uint64_t>(lanes)), narrow, static_cast<std::uint8_t*>(out));
}

/// Gives the row at which it stopped: without `Signs`, the first vector that holds anything it cannot read.
template <int Words, bool Point, bool Signs>
HWY_NOINLINE std::size_t read_words(const Numbers numbers, const Digits out, std::size_t row) {
  const hn::RebindToSigned<Bytes> d;
  const Word zero = hn::Zero(Lanes{});
  const Word one = each_lane(1);
  // With no sign, a leading zero stands in for the minus: it is dropped, and does not count as one.
  const auto minus = hn::Set(d, numbers.has_sign ? '-' ^ '0' : 0);
  const auto point_mark = hn::Set(d, static_cast<std::int8_t>(numbers.point ^ '0'));
  for (; row < numbers.count; row += hn::MaxLanes(Lanes{})) {
    const Span* const spans = numbers.spans + row;
    const auto bounds = as<std::uint64_t>(hn::LoadU(Bytes{}, reinterpret_cast<const std::uint8_t*>(spans)));
    const Word size = as<std::int64_t>(hn::ShiftRight<32>(bounds - hn::ShiftLeft<32>(bounds)));
    const auto sizes = spread(size);

    Word digits[4] = {zero, zero, zero, zero};
    for (int w = 0; w < Words; w += 2) {
      const auto end = [=](std::size_t at) { return numbers.text - 8 * w + spans[at].end; };
      const Word even = load_tails(end, 0);
      const Word odd = load_tails(end, 1);
      digits[w] = hn::InterleaveUpper(Lanes{}, even, odd);
      if (w + 1 < Words) digits[w + 1] = hn::InterleaveLower(Lanes{}, even, odd);
    }
    Word signs = zero;
    Word point = zero;
    for (int w = 0; w < Words; ++w) {
      auto bytes = hn::IfThenZeroElse(distances(w) > sizes, as<std::int8_t>(digits[w]) ^ hn::Set(d, '0'));
      if constexpr (Signs) {
        const auto sign = hn::IfThenElseZero(hn::And(bytes == minus, distances(w) == sizes), bytes);
        bytes = bytes ^ sign;
        signs = signs | as<std::int64_t>(sign);
      }
      if constexpr (Point) point = point | as<std::int64_t>(hn::IfThenElseZero(bytes == point_mark, distances(w)));
      digits[w] = as<std::int64_t>(bytes);
    }

    // Each reason not to trust a value sets some bit of its lane.
    Word doubt = Words == 3 ? hn::VecFromMask(Lanes{}, size > each_lane(8 * Words)) : zero;
    if constexpr (Point) {
      // The bytes up to the point move one place on, over it. A second point stays, and is found not to be a digit.
      point = as<std::int64_t>(hn::SumsOf8(as<std::uint8_t>(point)));
      const auto stay = as<std::int8_t>(hn::Min(as<std::uint8_t>(spread(point)) - splat(1), splat(INT8_MAX)));
      for (int w = 0; w < Words; ++w) {
        const auto moved =
            hn::ShiftLeft<8>(as<std::uint64_t>(digits[w])) | hn::ShiftRight<56>(as<std::uint64_t>(digits[w + 1]));
        digits[w] =
            as<std::int64_t>(hn::IfThenElse(distances(w) > stay, as<std::int8_t>(moved), as<std::int8_t>(digits[w])));
      }
      doubt = doubt | hn::VecFromMask(Lanes{}, hn::Or(point == one, point > each_lane(out.max_point)));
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
      doubt = doubt | hn::VecFromMask(Lanes{}, top > each_lane(INT64_MAX / sixteen_zeros - 1));
    }
    doubt = doubt | as<std::int64_t>(hn::SaturatedSub(largest, splat(9)));
    if constexpr (Signs) {
      // A lone minus and a float's negative zero both have no value to keep the sign.
      const Word positive = hn::VecFromMask(Lanes{}, signs == zero);
      doubt = doubt | hn::AndNot(positive, hn::VecFromMask(Lanes{}, value == zero));
      value = positive - (value ^ positive);
    }

    const auto trusted = doubt == zero;
    if (!hn::AllTrue(Lanes{}, trusted)) [[unlikely]] {
      if constexpr (!Signs) break;
      value = hn::IfThenElseZero(trusted, value);
      point = hn::IfThenElseZero(trusted, point);
      for (std::uint64_t rest = bits_of(Lanes{}, hn::Not(trusted)); rest != 0; rest &= rest - 1) {
        numbers.states[row + detail::first_bit(rest)] = State::unreadable;
      }
    }
    hn::StoreU(value, Lanes{}, out.values + row);
    if constexpr (Point) store_bytes(point, out.points + row);
  }
  return row;
}

template <int Words, bool Point>
void read_either(const Numbers& numbers, const Digits& out, bool& signs) {
  const std::size_t row = signs ? 0 : read_words<Words, Point, false>(numbers, out, 0);
  signs = row < numbers.count;
  if (signs) read_words<Words, Point, true>(numbers, out, row);
}

template <bool Point>
void read_sized(const Numbers& numbers, const Digits& out, bool& signs) {
  const std::uint32_t longest = longest_of(numbers.spans, numbers.count);
  if (longest <= 8) return read_either<1, Point>(numbers, out, signs);
  if (longest <= 16) return read_either<2, Point>(numbers, out, signs);
  read_either<3, Point>(numbers, out, signs);
}

/// `signs` says whether the column has shown anything but digits and a point so far.
void read_digits(const Numbers& numbers, const Digits& out, bool& signs) {
  if (numbers.point != 0) return read_sized<true>(numbers, out, signs);
  std::fill_n(out.points, numbers.count, 0);
  read_sized<false>(numbers, out, signs);
}

#endif

/// Calls `use(first row, row count, whole numbers, points)` for each chunk. The whole numbers are in `values`, if
/// given.
template <class Use>
HWY_INLINE void for_each_chunk(const Numbers& numbers, int max_fraction, std::int64_t* values, Use use) {
  alignas(32) std::array<std::int64_t, chunk> scratch;
  alignas(32) std::array<std::uint8_t, chunk> points;
  bool signs = false;
  std::fill_n(numbers.spans + numbers.count, (0 - numbers.count) % (half_window / sizeof(Span)), Span{});
  for (std::size_t first = 0; first < numbers.count; first += chunk) {
    Numbers part = numbers;
    part.spans += first;
    part.states += first;
    part.count = std::min(chunk, numbers.count - first);
    std::int64_t* const wholes = values != nullptr ? values + first : scratch.data();
    read_digits(part, {wholes, points.data(), static_cast<std::uint8_t>(max_fraction + 1)}, signs);
    use(first, part.count, wholes, points.data());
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
  for_each_chunk(numbers, 0, values, [](auto...) {});
}

HWY_FLATTEN void read_decimals(const Numbers& numbers, int shift, Int128* values) {
  constexpr int max_shift = 18;  // So that a factor fits a word, and a product 38 digits.
  if (shift > max_shift) {
    leave_all(numbers);
    std::fill_n(values, numbers.count, Int128{});
    return;
  }
  std::array<std::int64_t, max_shift + 2> factors{};
  for (int point = 0; point <= shift + 1; ++point) {
    factors[point] = static_cast<std::int64_t>(detail::powers_of_ten[shift - std::max(point - 1, 0)]);
  }
  for_each_chunk(numbers, shift, nullptr,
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
  if (values == nullptr) return for_each_chunk(numbers, max_exact_power, nullptr, [](auto...) {});
  for_each_chunk(
      numbers, max_exact_power, nullptr,
      [&](std::size_t first, std::size_t count, const std::int64_t* wholes, const std::uint8_t* points) HWY_ATTR {
        // One division of two exact doubles rounds correctly. Longer numbers are not exact, and are done
        // again.
        const hn::CappedTag<double, 4> d;
        const hn::RebindToSigned<decltype(d)> di;
        constexpr std::size_t lanes = hn::MaxLanes(d);
        alignas(32) std::array<double, chunk> scales;
#pragma GCC unroll 4
        for (std::size_t row = 0; row < count; ++row) scales[row] = divisors[points[row]];
        std::fill_n(scales.data() + count, (0 - count) % lanes, 1);
        std::array<std::uint32_t, chunk + 8> longer;
        std::uint32_t* longer_end = longer.data();
        for (std::uint32_t at = 0; at < count; at += window_bytes) {
          std::uint64_t inexact = 0;
          for (std::size_t row = at; row < std::min<std::size_t>(count, at + window_bytes); row += lanes) {
            const auto whole = hn::Load(di, wholes + row);
            hn::StoreU(hn::ConvertTo(d, whole) / hn::Load(d, scales.data() + row), d, values + first + row);
            inexact |= bits_of(di, hn::Abs(whole) > hn::Set(di, std::int64_t{1} << 53U)) << (row - at);
          }
          if (inexact != 0) longer_end = Scanner::flatten(inexact, at, longer_end);
        }
        const auto longer_count = static_cast<std::size_t>(longer_end - longer.data());
        for (std::size_t at = 0; at < longer_count; ++at) {
          const std::size_t row = longer[at];
          const auto parts = fast_float::compute_float<fast_float::binary_format<double>>(
              -std::max(points[row] - 1, 0), static_cast<std::uint64_t>(std::abs(wholes[row])));
          if (parts.power2 < 0) numbers.states[first + row] = State::unreadable;
          fast_float::to_float(wholes[row] < 0, parts, values[first + row]);
        }
      });
}

HWY_FLATTEN bool add_small(const void* values, std::size_t words, std::span<const std::uint32_t> bounds, Int128* sums) {
  const hn::CappedTag<std::uint64_t, 4> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  if (lanes < words) return false;
  const auto* const cells = static_cast<const std::uint64_t*>(values);
  const std::uint64_t large = ~detail::low_bits(63 - static_cast<std::size_t>(std::bit_width(bounds.back())));
  alignas(32) const std::array<std::uint64_t, 4> unwanted{large, words == 1 ? large : UINT64_MAX, large,
                                                          words == 1 ? large : UINT64_MAX};
  auto bits = hn::Zero(d);
  for (std::size_t index = 0; index + 1 < bounds.size(); ++index) {
    const std::size_t end = bounds[index + 1] * words;
    auto sum = hn::Zero(d);
    const auto add = [&](auto more) HWY_ATTR {
      sum = sum + more;
      bits = bits | more;
    };
    std::size_t at = bounds[index] * words;
    for (; at + 2 * lanes <= end; at += 2 * lanes) {
      add(hn::LoadU(d, cells + at));
      add(hn::LoadU(d, cells + at + lanes));
    }
    add(hn::IfThenElseZero(hn::FirstN(d, end - at), hn::LoadU(d, cells + at)));
    add(hn::IfThenElseZero(hn::FirstN(d, std::max(end - at, lanes) - lanes), hn::LoadU(d, cells + at + lanes)));
    if (!hn::AllTrue(d, (bits & hn::Load(d, unwanted.data())) == hn::Zero(d))) return false;
    sums[index] = {0, hn::GetLane(hn::SumOfLanes(d, sum))};
  }
  return true;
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

HWY_EXPORT(add_small);
bool add_small(const void* values, std::size_t words, std::span<const std::uint32_t> bounds, Int128* sums) {
  return HWY_DYNAMIC_DISPATCH(add_small)(values, words, bounds, sums);
}

}  // namespace rowcall::scan
#endif
