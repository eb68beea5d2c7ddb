#include "scan/moments.hpp"

#include <algorithm>

#include "scan/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/moments.cpp"
#include <hwy/foreach_target.h>

#include "scan/scanner-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rowcall::scan::HWY_NAMESPACE {

namespace {

constexpr std::size_t chunk = 256;

/// A value's pairs of digits, as numbers.
struct alignas(16) Parts {
  std::uint16_t century, year, month, day, hour, minute, second, unused;
};

#if HWY_TARGET == HWY_SCALAR

void read_parts(const Moments& moments, const Stencil& /*stencil*/, bool /*with_date*/, Parts* parts,
                std::uint8_t* fits) {
  std::fill_n(parts, moments.count, Parts{});
  std::fill_n(fits, moments.count, 0);
}

#else

template <bool Long>
HWY_INLINE void read_halves(const Moments moments, const Stencil& stencil, bool with_date, Parts* parts,
                            std::uint8_t* fits) {
  const hn::Full128<std::uint8_t> d;
  const hn::Full128<std::uint16_t> pairs_of;
  const auto half = [&](const std::array<std::uint8_t, Stencil::max_size>& bytes, std::size_t index)
                        HWY_ATTR { return hn::LoadU(d, bytes.data() + 16 * index); };
  const auto expected_0 = half(stencil.expected, 0), leeway_0 = half(stencil.leeway, 0),
             digits_0 = half(stencil.digits, 0);
  const auto expected_1 = half(stencil.expected, 1), leeway_1 = half(stencil.leeway, 1),
             digits_1 = half(stencil.digits, 1);
  const std::uint16_t first = with_date ? 1 : 0;
  const std::array<std::uint16_t, 8> least_parts{0, 0, first, first, 0, 0, 0, 0};
  constexpr std::array<std::uint16_t, 8> most_parts{99, 99, 12, 31, 23, 59, 59, 0};
  const auto least = hn::LoadU(pairs_of, least_parts.data());
  const auto most = hn::LoadU(pairs_of, most_parts.data());

  for (std::size_t row = 0; row < moments.count; ++row) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(moments.text + moments.spans[row].begin);
    const auto head = hn::LoadU(d, bytes) ^ expected_0;
    auto excess = hn::SaturatedSub(head, leeway_0);
    auto digits = hn::TableLookupBytesOr0(head, digits_0);
    if constexpr (Long) {
      const auto tail = hn::LoadU(d, bytes + 16) ^ expected_1;
      excess = excess | hn::SaturatedSub(tail, leeway_1);
      digits = digits | hn::TableLookupBytesOr0(tail, digits_1);
    }
    const auto pairs = hn::ShiftRight<8>(hn::BitCast(pairs_of, digits) * hn::Set(pairs_of, 0x0A01));
    const auto bounded = hn::Min(hn::Max(pairs, least), most);
    hn::Store(bounded, pairs_of, reinterpret_cast<std::uint16_t*>(parts + row));
    fits[row] = hn::AllTrue(d, (excess | hn::BitCast(d, pairs ^ bounded)) == hn::Zero(d));
  }
}

/// Each part is written within its range, also where the value does not fit.
void read_parts(const Moments& moments, const Stencil& stencil, bool with_date, Parts* parts, std::uint8_t* fits) {
  if (stencil.size > 16) return read_halves<true>(moments, stencil, with_date, parts, fits);
  read_halves<false>(moments, stencil, with_date, parts, fits);
}

#endif

/// The 29th of February is left to the second look. Written without tables or branches, so that it is vectorised.
HWY_INLINE void count_days(const Parts* parts, std::size_t count, std::uint32_t century_start,
                           std::int32_t* HWY_RESTRICT days, std::uint8_t* HWY_RESTRICT fits) {
  const std::uint32_t century = century_start / 100 * 100;
  const std::uint32_t pivot = century_start % 100;
  const auto* const words = reinterpret_cast<const std::uint16_t*>(parts);
  std::array<std::uint64_t, chunk> dates;
  for (std::size_t row = 0; row < count; ++row) dates[row] = detail::load_word(words + 8 * row);
  for (std::size_t row = 0; row < count; ++row) {
    const auto years = static_cast<std::uint32_t>(dates[row]);
    const auto rest = static_cast<std::uint32_t>(dates[row] >> 32U);
    const std::uint32_t year = (years & 0xFFFFU) * 100 + (years >> 16U) + century + ((years >> 16U) < pivot ? 100 : 0);
    const std::uint32_t month = rest & 0xFFFFU;
    const std::uint32_t day = rest >> 16U;
    const std::uint32_t month_size = month == 2 ? 28 : 30 + ((month + (month >> 3U)) & 1U);
    // Years start in March, so that a leap day comes last.
    const std::uint32_t whole_years = year - (month <= 2 ? 1 : 0);
    const std::uint32_t months = month + (month <= 2 ? 9 : -3U);
    const std::uint32_t centuries = whole_years * 5243 >> 19U;
    days[row] = static_cast<std::int32_t>(whole_years * 365 + whole_years / 4 - centuries + centuries / 4 +
                                          ((979 * months + 15) >> 5U) + day - 719'469);
    fits[row] &=
        static_cast<std::uint8_t>(static_cast<unsigned>(day <= month_size) & static_cast<unsigned>(year - 1 < 9999));
  }
}

/// Reads what follows the stencil: a point and one to six digits, if any.
HWY_INLINE std::uint32_t read_fraction(const char* text, std::uint32_t size, bool optional, std::uint8_t& fits) {
  const std::uint32_t digits = std::min(size - 1, 7U);
  std::uint64_t word =
      (detail::load_word(text) ^ 0x303030303030302EU) & (size >= 8 ? 0 : ~(~std::uint64_t{0} << (8 * size)));
  const bool plain = (((word + 0x767676767676767FU) | word) & 0x8080808080808080U) == 0;
  fits &= static_cast<std::uint8_t>(static_cast<unsigned>(plain) & (static_cast<unsigned>(digits - 1 < 6) |
                                                                    static_cast<unsigned>(size == 0 && optional)));
  word = (word << 8U) * 2561 >> 8U & 0x00FF00FF00FF00FFU;
  word = word * 6'553'601 >> 16U & 0x0000FFFF0000FFFFU;
  return static_cast<std::uint32_t>(word * 42'949'672'960'001U >> 32U);
}

/// Calls `use(part of the column, first row, parts, fits)` for each chunk, and then sets the states.
template <class Stored, class Use>
HWY_INLINE void for_each_chunk(const Moments& moments, const Stencil& stencil, bool with_date, Stored* values,
                               Use use) {
  std::array<Parts, chunk> parts;
  std::array<std::uint8_t, chunk> fits;
  const bool exact_size = stencil.fraction == Stencil::Fraction::never && !stencil.zulu;
  const std::uint32_t least = stencil.size;
  const std::uint32_t leeway = exact_size ? 0 : 8;
  for (std::size_t first = 0; first < moments.count; first += chunk) {
    const Moments part{moments.text, moments.spans + first, std::min(chunk, moments.count - first),
                       moments.states + first};
    Stored* HWY_RESTRICT const out = values + first;
    read_parts(part, stencil, with_date, parts.data(), fits.data());
    use(part, parts.data(), out, fits.data());
    const Span* HWY_RESTRICT const spans = part.spans;
    State* HWY_RESTRICT const states = part.states;
    for (std::size_t row = 0, count = part.count; row < count; ++row) {
      const std::uint32_t size = spans[row].size();
      const std::uint32_t good = fits[row] & static_cast<std::uint32_t>(size - least <= leeway);
      states[row] = static_cast<State>(size == 0 ? 0 : 2 - good);
      out[row] &= -static_cast<Stored>(good);
    }
  }
}

}  // namespace

HWY_FLATTEN void read_dates(const Moments& moments, const Stencil& stencil, std::int32_t* days) {
  for_each_chunk(moments, stencil, true, days,
                 [&](const Moments& part, const Parts* parts, std::int32_t* out, std::uint8_t* fits) HWY_ATTR {
                   count_days(parts, part.count, static_cast<std::uint32_t>(stencil.century_start), out, fits);
                 });
}

HWY_FLATTEN void read_times(const Moments& moments, const Stencil& stencil, bool with_date, std::int64_t* micros) {
  for_each_chunk(
      moments, stencil, with_date, micros,
      [&](const Moments part, const Parts* parts, std::int64_t* out, std::uint8_t* fits) HWY_ATTR {
        std::array<std::int32_t, chunk> days{};
        if (with_date)
          count_days(parts, part.count, static_cast<std::uint32_t>(stencil.century_start), days.data(), fits);
        for (std::size_t row = 0; row < part.count; ++row) {
          const Parts& at = parts[row];
          const std::int64_t seconds = days[row] * std::int64_t{86'400} + (at.hour * 3600 + at.minute * 60 + at.second);
          // Unsigned, because a row that does not fit has any number of days.
          out[row] = static_cast<std::int64_t>(static_cast<std::uint64_t>(seconds) * 1'000'000);
        }
        const std::uint32_t fixed = stencil.size + (stencil.zulu ? 1 : 0);
        const bool plain = std::all_of(part.spans, part.spans + part.count,
                                       [&](Span span) HWY_ATTR { return span.size() <= stencil.size; });
        if (!stencil.zulu && (stencil.fraction == Stencil::Fraction::never ||
                              (stencil.fraction == Stencil::Fraction::optional && plain)))
          return;
        for (std::size_t row = 0; row < part.count; ++row) {
          const Span span = part.spans[row];
          if (stencil.zulu) fits[row] &= static_cast<std::uint8_t>((part.text + span.end)[-1] == 'Z');
          out[row] += read_fraction(part.text + span.begin + stencil.size, span.size() - fixed,
                                    stencil.fraction != Stencil::Fraction::always, fits[row]);
        }
      });
}

}  // namespace rowcall::scan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowcall::scan {

HWY_EXPORT(read_dates);
void read_dates(const Moments& moments, const Stencil& stencil, std::int32_t* days) {
  HWY_DYNAMIC_DISPATCH(read_dates)(moments, stencil, days);
}

HWY_EXPORT(read_times);
void read_times(const Moments& moments, const Stencil& stencil, bool with_date, std::int64_t* micros) {
  HWY_DYNAMIC_DISPATCH(read_times)(moments, stencil, with_date, micros);
}

}  // namespace rowcall::scan
#endif
