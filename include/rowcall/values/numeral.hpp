// Cutting a written number into sign, digits and exponent: the part that ints, decimals and floats share.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <rowcall/values/characters.hpp>
#include <rowcall/values/decoded.hpp>

namespace rowcall {

/// A stated mark settles the other one: beside a point it is a comma, and beside a comma a point.
struct NumberFormat {
  char decimal_mark = 0;         ///< 0: open.
  std::string thousands_mark{};  ///< Empty: open. A space and the no-break spaces stand for one another.
  bool implied = false;          ///< Of a decimal: the last `scale` digits are the fraction, and no point is written.
  bool has_sign = true;
};

namespace detail {

struct Numeral {
  std::string_view whole;  ///< With its thousands marks.
  std::string_view fraction;
  std::uint64_t digits = 0;  ///< Of both parts as one number, modulo 2^64.
  std::size_t digit_count = 0;
  std::int64_t exponent = 0;
  int thousands_marks = 0;
  bool negative = false;
  bool has_point = false;
  bool has_exponent = false;
};

constexpr bool marks_are_open(const NumberFormat& format) {
  return format.decimal_mark == 0 && format.thousands_mark.empty();
}

constexpr char point_of(const NumberFormat& format) {
  if (format.decimal_mark != 0) return format.decimal_mark;
  return std::string_view{format.thousands_mark} == "." ? ',' : '.';
}

constexpr bool groups_by_spaces(const NumberFormat& format) {
  const std::string_view mark = format.thousands_mark;
  return mark == " " || mark == chars::no_break_space || mark == chars::narrow_no_break_space;
}

/// Removes one sign from either end, or brackets from both. Says whether there was any.
inline bool take_sign(std::string_view& text, bool& negative) {
  constexpr std::string_view minus_sign = "\xE2\x88\x92";
  negative = true;
  if (chars::skip(text, '-') || chars::skip_last(text, "-") || chars::skip(text, minus_sign) ||
      chars::skip_last(text, minus_sign)) {
    return true;
  }
  if (text.starts_with('(') && chars::skip_last(text, ")")) return chars::skip(text, '(');
  negative = false;
  return chars::skip(text, '+') || chars::skip_last(text, "+");
}

/// Appends the digits at the front of `text` to `number`, modulo 2^64, and gives their count.
inline std::size_t take_digits(std::string_view& text, std::uint64_t& number) {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  std::uint64_t sum = number;
  std::size_t count = 0;
  for (; std::endian::native == std::endian::little && text.size() - count >= 8; count += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + count, 8);
    word ^= '0' * each_byte;
    if (((word | (word + 6 * each_byte)) & 0xF0 * each_byte) != 0) break;
    // Neighbours are joined: digits to pairs, to fours, to eight.
    word = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16U)) & 0x0000FFFF0000FFFF;
    sum = sum * 100'000'000 + ((word * 10'000 + (word >> 32U)) & 0xFFFFFFFF);
  }
  for (; count < text.size() && chars::is_digit(text[count]); ++count) {
    sum = sum * 10 + static_cast<unsigned>(text[count] - '0');
  }
  text.remove_prefix(count);
  number = sum;
  return count;
}

inline bool skip_thousands_mark(std::string_view& text, const NumberFormat& format) {
  const std::string_view mark = format.thousands_mark;
  if (mark.empty()) return chars::skip(text, format.decimal_mark == ',' ? '.' : ',');
  if (groups_by_spaces(format)) return chars::skip(text, ' ') || chars::skip_no_break_space(text);
  return chars::skip(text, mark);
}

/// The groups after the first. False unless they come in threes.
inline bool take_thousands(std::string_view& text, const NumberFormat& format, Numeral& numeral) {
  const std::size_t first_group = numeral.digit_count;
  while (skip_thousands_mark(text, format)) {
    if (first_group == 0 || first_group > 3 || take_digits(text, numeral.digits) != 3) return false;
    numeral.digit_count += 3;
    ++numeral.thousands_marks;
  }
  return true;
}

/// What follows the `e`.
inline bool take_exponent(std::string_view& text, std::int64_t& exponent) {
  constexpr std::int64_t beyond_any_text = std::int64_t{1} << 48U;
  const bool negative = chars::skip(text, '-');
  if (!negative) chars::skip(text, '+');
  if (!chars::starts_with_digit(text)) return false;
  for (; chars::starts_with_digit(text); text.remove_prefix(1)) {
    if (exponent < beyond_any_text) exponent = exponent * 10 + (text.front() - '0');
  }
  if (negative) exponent = -exponent;
  return true;
}

/// For text that is no number here: might it be one under other marks?
inline Misread blame_marks(std::string_view text) {
  const bool has_digit = text.find_first_of("0123456789") != std::string_view::npos;
  bool has_mark = false;
  while (!text.empty()) {
    if (chars::skip(text, '.') || chars::skip(text, ',') || chars::skip(text, '\'') || chars::skip(text, ' ') ||
        chars::skip_no_break_space(text)) {
      has_mark = true;
    } else if (chars::starts_with_digit(text)) {
      text.remove_prefix(1);
    } else {
      return Misread::malformed;
    }
  }
  return has_digit && has_mark ? Misread::unclear_marks : Misread::malformed;
}

/// `text` is trimmed, and `numeral` is new.
inline Misread scan_numeral(std::string_view text, const NumberFormat& format, Numeral& numeral) {
  const bool bare = chars::starts_with_digit(text) && chars::is_digit(text.back());
  const bool has_sign = !bare && take_sign(text, numeral.negative);
  const char point = point_of(format);
  std::string_view rest = text;
  numeral.digit_count = take_digits(rest, numeral.digits);
  if (!rest.empty() && rest.front() != point && !take_thousands(rest, format, numeral)) return blame_marks(text);
  numeral.whole = {text.data(), text.size() - rest.size()};
  numeral.has_point = chars::skip(rest, point);
  if (numeral.has_point) {
    const char* const start = rest.data();
    numeral.fraction = {start, take_digits(rest, numeral.digits)};
    numeral.digit_count += numeral.fraction.size();
  }
  numeral.has_exponent = chars::skip(rest, 'e') || chars::skip(rest, 'E');
  if (numeral.has_exponent && !take_exponent(rest, numeral.exponent)) return Misread::malformed;
  if (!rest.empty() || numeral.digit_count == 0) return blame_marks(text);

  // A lone mark may be a decimal mark. After a lone zero it can be nothing else.
  if (numeral.thousands_marks == 1 && !numeral.has_point &&
      (marks_are_open(format) || (numeral.digit_count == 4 && text.front() == '0'))) {
    return Misread::unclear_marks;
  }
  return has_sign && !format.has_sign ? Misread::unwanted_sign : Misread::none;
}

}  // namespace detail
}  // namespace rowcall
