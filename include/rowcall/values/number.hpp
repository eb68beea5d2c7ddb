// Text to int, decimal and float. All three read `-1`, `−1`, `+1`, `1-`, `1+`, `(1)`, `1,234.5` and `1.5E2`, with
// blanks and no-break spaces around. Nothing is allocated or thrown.
#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string_view>

#include <rowcall/types.hpp>
#include <rowcall/values/characters.hpp>
#include <rowcall/values/decoded.hpp>
#include <rowcall/values/numeral.hpp>
#include <rowcall/values/wide.hpp>

namespace rowcall {
namespace detail {

/// The most digits that always fit 64 bits without a sign.
inline constexpr int word_digits = 19;

/// The digits times 10^shift, one at a time.
inline Decoded<Wide> shift_long_numeral(const Numeral& numeral, std::int64_t shift) {
  constexpr Wide full = powers_of_ten[max_decimal_digits - 1];
  std::int64_t wanted = static_cast<std::int64_t>(numeral.digit_count) + shift;
  Wide value = 0;
  for (const std::string_view part : {numeral.whole, numeral.fraction}) {
    for (const char c : part) {
      if (!chars::is_digit(c)) continue;
      if (wanted-- > 0) {
        if (value >= full) return Misread::out_of_range;
        value = value * 10 + (c - '0');
      } else if (c != '0') {
        return Misread::inexact;
      }
    }
  }
  for (; wanted > 0 && value != 0; --wanted) {
    if (value >= full) return Misread::out_of_range;
    value *= 10;
  }
  return value;
}

/// The numeral's magnitude times 10^scale, if that is whole and has at most 38 digits.
inline Decoded<Wide> scaled_magnitude(const Numeral& numeral, int scale) {
  const std::int64_t shift = scale + numeral.exponent - static_cast<std::int64_t>(numeral.fraction.size());
  if (numeral.digit_count > word_digits || shift < 0 || shift > word_digits) return shift_long_numeral(numeral, shift);
  return Wide{numeral.digits} * static_cast<std::uint64_t>(powers_of_ten[static_cast<std::size_t>(shift)]);
}

/// As `1.000`, which is one or a thousand.
constexpr bool point_may_mark_thousands(const Numeral& numeral) {
  return numeral.fraction.size() == 3 && !numeral.has_exponent && !numeral.whole.empty() && numeral.whole.size() <= 3 &&
         numeral.whole.front() != '0';
}

/// `text` is in C's own spelling.
inline Decoded<double> plain_float(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return Misread::malformed;
  if (error != std::errc{}) return Misread::out_of_range;
  return value;
}

/// Spells the magnitude again without marks.
inline Decoded<double> float_magnitude(const Numeral& numeral) {
  // No double, nor a midpoint of two, has more digits: of later ones it matters only whether any is not zero.
  constexpr std::size_t deciding_digits = 768;
  std::array<char, deciding_digits + 32> plain;
  std::size_t size = 0;
  std::int64_t exponent = numeral.exponent - static_cast<std::int64_t>(numeral.fraction.size());
  for (const std::string_view part : {numeral.whole, numeral.fraction}) {
    for (const char c : part) {
      if (!chars::is_digit(c) || (size == 0 && c == '0')) continue;
      if (size <= deciding_digits) {
        plain[size++] = c;
      } else {
        ++exponent;
        if (c != '0') plain[deciding_digits] = c;
      }
    }
  }
  if (size == 0) return 0.0;
  plain[size++] = 'e';
  const char* const end = std::to_chars(plain.data() + size, plain.data() + plain.size(), exponent).ptr;
  return plain_float({plain.data(), end});
}

inline Decoded<double> named_float(std::string_view text, const NumberFormat& format) {
  bool negative = false;
  if (take_sign(text, negative) && !format.has_sign) return Misread::unwanted_sign;
  if (chars::same_letters(text, "nan")) return std::numeric_limits<double>::quiet_NaN();
  if (!chars::same_letters(text, "inf") && !chars::same_letters(text, "infinity")) return Misread::malformed;
  return negative ? -std::numeric_limits<double>::infinity() : std::numeric_limits<double>::infinity();
}

}  // namespace detail

/// A fraction must be zeros: `12.0` is 12.
inline Decoded<std::int64_t> decode_int(std::string_view text, const NumberFormat& format = {}) {
  detail::Numeral numeral;
  const Misread why = detail::scan_numeral(detail::chars::trim_spaces(text), format, numeral);
  if (why != Misread::none) return why;
  if (detail::point_may_mark_thousands(numeral) && detail::marks_are_open(format)) return Misread::unclear_marks;
  const auto magnitude = detail::scaled_magnitude(numeral, 0);
  if (!magnitude) return magnitude.why;
  if (magnitude.value - (numeral.negative ? 1 : 0) > INT64_MAX) return Misread::out_of_range;
  return static_cast<std::int64_t>(numeral.negative ? -magnitude.value : magnitude.value);
}

/// Exact, never rounded. Where the point is implied, a written point or exponent is refused: `12.00` might be 12 or
/// 0.12.
inline Decoded<Decimal> decode_decimal(std::string_view text, int scale, const NumberFormat& format = {}) {
  detail::Numeral numeral;
  const Misread why = detail::scan_numeral(detail::chars::trim_spaces(text), format, numeral);
  if (why != Misread::none) return why;
  if (format.implied && (numeral.has_point || numeral.has_exponent)) return Misread::unwanted_point;
  const auto magnitude = detail::scaled_magnitude(numeral, format.implied ? 0 : scale);
  if (!magnitude) return magnitude.why;
  return Decimal{detail::from_wide(numeral.negative ? -magnitude.value : magnitude.value), scale};
}

/// The nearest double. `nan`, `inf` and `infinity` are read in any case, but digits that would give an infinity, or
/// zero when they are not zero, are out of range.
inline Decoded<double> decode_float(std::string_view text, const NumberFormat& format = {}) {
  text = detail::chars::trim_spaces(text);
  const std::size_t first_digit = format.has_sign && text.starts_with('-') ? 1 : 0;
  if (detail::point_of(format) == '.' && detail::chars::starts_with_digit(text.substr(first_digit))) {
    if (const auto plain = detail::plain_float(text)) return plain;
  }
  detail::Numeral numeral;
  const Misread why = detail::scan_numeral(text, format, numeral);
  if (why == Misread::malformed) return detail::named_float(text, format);
  if (why != Misread::none) return why;
  const auto magnitude = detail::float_magnitude(numeral);
  if (!magnitude) return magnitude.why;
  return numeral.negative ? -magnitude.value : magnitude.value;
}

}  // namespace rowcall
