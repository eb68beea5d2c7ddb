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

}  // namespace detail

inline char* write(char* out, bool value) { return detail::write_word(out, value ? "true" : "false"); }

inline char* write(char* out, std::int64_t value) { return std::to_chars(out, out + max_written_size, value).ptr; }

/// With all the digits of its scale, which is from 0 to 38: `-0.50`.
inline char* write(char* out, const Decimal& value) {
  auto magnitude = static_cast<detail::UnsignedWide>(detail::to_wide(value.unscaled));
  const bool negative = value.unscaled.high < 0;
  if (negative) magnitude = -magnitude;
  *out = '-';
  out += negative ? 1 : 0;
  const auto high = static_cast<std::uint64_t>(magnitude >> 64U);
  const auto low = static_cast<std::uint64_t>(magnitude);
  if (high == 0) return detail::write_scaled(out, low, 64 - std::countl_zero(low), value.scale);
  return detail::write_scaled(out, magnitude, 128 - std::countl_zero(high), value.scale);
}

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
