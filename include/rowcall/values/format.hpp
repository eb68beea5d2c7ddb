// Values to text that reads back as the same value. Each `write` needs room for `max_written_size` bytes at `out`, may
// use all of it, and returns the end of the text.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include <rowcall/types.hpp>
#include <rowcall/values/calendar.hpp>
#include <rowcall/values/wide.hpp>

namespace rowcall {

inline constexpr std::size_t max_written_size = 48;

namespace detail {

inline constexpr auto digit_pairs = [] {
  std::array<char, 200> pairs{};
  for (std::size_t i = 0; i < 100; ++i) {
    pairs[2 * i] = static_cast<char>('0' + i / 10);
    pairs[2 * i + 1] = static_cast<char>('0' + i % 10);
  }
  return pairs;
}();

inline char* write_word(char* out, std::string_view word) {
  std::memcpy(out, word.data(), word.size());
  return out + word.size();
}

inline char* write_pair(char* out, std::uint64_t below_100) {
  return write_word(out, {&digit_pairs[2 * below_100], 2});
}

/// Writes the last `count` digits of `number` at `out`, and gives the number without them.
template <class Unsigned>
Unsigned write_last_digits(char* out, int count, Unsigned number) {
  for (; count >= 2; count -= 2, number /= 100) write_pair(out + count - 2, static_cast<std::uint64_t>(number % 100));
  if (count <= 0) return number;
  *out = static_cast<char>('0' + number % 10);
  return number / 10;
}

/// `width` is the number of bits in use.
template <class Unsigned>
char* write_scaled(char* out, Unsigned magnitude, int width, int scale) {
  int count = width * 1233 >> 12;  // Times log10(2): the count of digits, or one less.
  if (magnitude >= static_cast<Unsigned>(powers_of_ten[static_cast<std::size_t>(count)])) ++count;
  const int whole = count > scale ? count - scale : 1;
  out[whole] = '.';
  write_last_digits(out, whole, write_last_digits(out + whole + 1, scale, magnitude));
  return out + whole + (scale > 0 ? scale + 1 : 0);
}

/// The digits of a number below 10^8, as values from 0 to 9, one in each byte and the first in the lowest.
constexpr std::uint64_t eight_digits(std::uint64_t number) {
  // Each step halves every lane at once. The multiplications and shifts divide by 100 and by 10.
  const std::uint64_t fours = number / 10'000 | (number % 10'000) << 32U;
  const std::uint64_t hundreds = (fours * 10'486 >> 20U) & 0x0000'007F'0000'007FU;
  const std::uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16U;
  const std::uint64_t tens = (pairs * 103 >> 10U) & 0x000F'000F'000F'000FU;
  return tens | (pairs - 10 * tens) << 8U;
}

/// Writes the digits [first, last), and uses eight bytes at `out`.
inline char* write_digits(char* out, std::uint64_t digits, int first, int last) {
  const std::uint64_t text = (digits | 0x3030'3030'3030'3030U) >> (8 * first);
  std::memcpy(out, &text, sizeof text);
  return out + (last - first);
}

inline constexpr std::uint64_t word_limit = 100'000'000;

/// Up to 16 digits and a scale below 8, with no branch on the count of digits, which no CPU can predict in real data.
inline char* write_short(char* out, std::uint64_t magnitude, int scale) {
  const int point = 8 - scale;
  std::uint64_t digits = 0;
  if (magnitude < word_limit) {
    digits = eight_digits(magnitude);
    const std::uint64_t units = std::uint64_t{1} << (8 * (point - 1));  // Written even if it is 0.
    out = write_digits(out, digits, std::countr_zero(digits | units) / 8, point);
  } else {
    const std::uint64_t leading = eight_digits(magnitude / word_limit);
    digits = eight_digits(magnitude % word_limit);
    out = write_digits(write_digits(out, leading, std::countr_zero(leading) / 8, 8), digits, 0, point);
  }
  if (scale == 0) return out;
  *out++ = '.';
  return write_digits(out, digits, point, 8);
}

}  // namespace detail

inline char* write(char* out, bool value) { return detail::write_word(out, value ? "true" : "false"); }

/// With all the digits of its scale, which is from 0 to 38: `-0.50`.
inline char* write(char* out, const Decimal& value) {
  const auto sign = static_cast<detail::UnsignedWide>(detail::Wide{value.unscaled.high >> 63});  // All ones, or none.
  const auto magnitude = (static_cast<detail::UnsignedWide>(detail::to_wide(value.unscaled)) ^ sign) - sign;
  *out = '-';
  out += value.unscaled.high < 0 ? 1 : 0;
  const auto high = static_cast<std::uint64_t>(magnitude >> 64U);
  const auto low = static_cast<std::uint64_t>(magnitude);
  if (high != 0) return detail::write_scaled(out, magnitude, 128 - std::countl_zero(high), value.scale);
  if (low < detail::word_limit * detail::word_limit && value.scale < 8 && std::endian::native == std::endian::little)
    return detail::write_short(out, low, value.scale);
  return detail::write_scaled(out, low, 64 - std::countl_zero(low), value.scale);
}

inline char* write(char* out, std::int64_t value) { return write(out, Decimal{value, 0}); }

/// The fewest digits that read back the same, laid out as Python does: `0.1`, `12.0`, `1e+16`, `nan`, `-inf`.
inline char* write(char* out, double value) {
  if (value != value) return detail::write_word(out, "nan");
  const double size = value < 0 ? -value : value;
  const bool fixed = size == 0 || (size >= 1e-4 && size < 1e16);
  char* const end = std::to_chars(out, out + max_written_size, value,
                                  fixed ? std::chars_format::fixed : std::chars_format::scientific)
                        .ptr;
  const bool whole = fixed && value == static_cast<double>(static_cast<std::int64_t>(value));
  return whole ? detail::write_word(end, ".0") : end;
}

/// `2027-01-02`.
inline char* write(char* out, Date value) {
  const Civil civil = civil_from_days(value.days);
  if (civil.year >= 0 && civil.year <= 9999) {
    const auto year = static_cast<unsigned>(civil.year);
    out = detail::write_pair(detail::write_pair(out, year / 100), year % 100);
  } else {
    out = write(out, std::int64_t{civil.year});
  }
  *out++ = '-';
  out = detail::write_pair(out, static_cast<unsigned>(civil.month));
  *out++ = '-';
  return detail::write_pair(out, static_cast<unsigned>(civil.day));
}

/// `03:04:05`, or `03:04:05.500000` if there is a fraction.
inline char* write(char* out, Time value) {
  const auto micros = static_cast<std::uint64_t>(value.micros);
  const auto seconds = static_cast<unsigned>(micros / micros_per_second);
  const auto fraction = static_cast<unsigned>(micros % micros_per_second);
  out = detail::write_pair(out, seconds / 3600 % 100);
  *out++ = ':';
  out = detail::write_pair(out, seconds / 60 % 60);
  *out++ = ':';
  out = detail::write_pair(out, seconds % 60);
  if (fraction == 0) return out;
  *out++ = '.';
  detail::write_last_digits(out, 6, fraction);
  return out + 6;
}

/// `2027-01-02T03:04:05`. Whether it is UTC is a fact of its column, so the caller adds any `Z`.
inline char* write(char* out, DateTime value, char separator = 'T') {
  out = write(out, date_of(value));
  *out++ = separator;
  return write(out, time_of(value));
}

/// As `write` spells it. Text is itself, and null is `null`.
inline std::string to_string(const Value& value) {
  return std::visit(
      []<class T>(const T& held) -> std::string {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return "null";
        } else if constexpr (std::is_same_v<T, std::string>) {
          return held;
        } else {
          std::array<char, max_written_size> text;
          return {text.data(), write(text.data(), held)};
        }
      },
      value);
}

}  // namespace rowcall
