// The spellings of dates and times that cannot be misread, for when no format is stated.
#pragma once

#include <cstddef>
#include <string_view>

#include <rowcall/values/characters.hpp>
#include <rowcall/values/moment.hpp>

namespace rowcall::detail {

constexpr bool skip_date_mark(std::string_view& text) {
  return chars::skip(text, '-') || chars::skip(text, '/') || chars::skip(text, '.');
}

/// What stands between the parts of a date that names its month.
constexpr bool skip_date_gap(std::string_view& text) {
  const bool marked = skip_date_mark(text) || chars::skip(text, ',');
  return chars::skip_blanks(text) || marked;
}

/// `2`, `02` or `2nd`.
constexpr bool take_day(std::string_view& text, Moment& moment) {
  if (!take_number(text, 1, 2, moment.day)) return false;
  const int last = moment.day / 10 == 1 ? 0 : moment.day % 10;
  chars::skip_letters(text, last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th");
  return true;
}

constexpr bool take_month_between_gaps(std::string_view& text, Moment& moment) {
  skip_date_gap(text);
  if (!take_month_name(text, moment.month)) return false;
  if (text.starts_with(".,")) text.remove_prefix(1);
  skip_date_gap(text);
  return true;
}

/// `2027-01-02`, `2027/1/2`, `2027.01.02` or `2027-Jan-02`, after the year.
constexpr bool take_month_and_day(std::string_view& text, Moment& moment) {
  if (text.size() < 2 || !chars::is_digit(text[1])) {
    return take_month_between_gaps(text, moment) && take_number(text, 1, 2, moment.day);
  }
  const char mark = text.front();
  return skip_date_mark(text) && take_number(text, 1, 2, moment.month) && chars::skip(text, mark) &&
         take_number(text, 1, 2, moment.day);
}

/// The year comes first, or the month has its name. The year always has four digits.
constexpr bool take_open_date(std::string_view& text, Moment& moment) {
  switch (chars::leading_digits(text)) {
    case 0:
      return take_month_name(text, moment.month) && skip_date_gap(text) && take_day(text, moment) &&
             skip_date_gap(text) && take_number(text, 4, 4, moment.year) && !chars::starts_with_digit(text);
    case 1:
    case 2:
      return take_day(text, moment) && take_month_between_gaps(text, moment) && take_number(text, 4, 4, moment.year) &&
             !chars::starts_with_digit(text);
    case 4:
      return take_number(text, 4, 4, moment.year) && take_month_and_day(text, moment) &&
             !chars::starts_with_digit(text);
    case 8:
    case 14:
      return take_number(text, 4, 4, moment.year) && take_number(text, 2, 2, moment.month) &&
             take_number(text, 2, 2, moment.day);
    default: return false;
  }
}

constexpr bool take_seconds(std::string_view& text, Moment& moment) {
  if (!take_number(text, 2, 2, moment.second)) return false;
  return !(chars::skip(text, '.') || chars::skip(text, ',')) || take_fraction(text, moment);
}

/// `3:04`, `03:04:05.5` or `3:04 PM`; after a date, `030405` too.
constexpr bool take_open_clock(std::string_view& text, bool after_date, Moment& moment) {
  if (after_date && chars::leading_digits(text) == 6) {
    return take_number(text, 2, 2, moment.hour) && take_number(text, 2, 2, moment.minute) && take_seconds(text, moment);
  }
  if (!take_number(text, 1, 2, moment.hour) || !chars::skip(text, ':') || !take_number(text, 2, 2, moment.minute) ||
      (chars::skip(text, ':') && !take_seconds(text, moment))) {
    return false;
  }
  if (text.empty()) return true;
  if (!chars::skip_blanks(text)) chars::skip_no_break_space(text);
  take_half_of_day(text, moment);
  return true;
}

/// All of `text` is a time, perhaps with an offset.
constexpr bool scan_open_time(std::string_view text, bool after_date, Moment& moment) {
  if (!take_open_clock(text, after_date, moment)) return false;
  chars::skip_blanks(text);
  return text.empty() || (take_offset(text, moment) && text.empty());
}

/// All of `text` is a date, perhaps with a time.
constexpr bool scan_open_datetime(std::string_view text, Moment& moment) {
  if (!take_open_date(text, moment)) return false;
  if (text.empty()) return true;
  const bool apart = chars::skip_letters(text, "t") || chars::skip(text, ", ") || chars::skip_blanks(text);
  return (apart || chars::starts_with_digit(text)) && scan_open_time(text, true, moment);
}

}  // namespace rowcall::detail
