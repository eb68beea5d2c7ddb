// The parts of a written date or time, and the pieces of text that give them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowcall/types.hpp>
#include <rowcall/values/calendar.hpp>
#include <rowcall/values/characters.hpp>
#include <rowcall/values/decoded.hpp>

namespace rowcall::detail {

/// As written: not yet checked against the calendar or the clock.
struct Moment {
  enum class Half : std::uint8_t { unstated, am, pm };
  static constexpr int unstated = -1;

  int year = unstated;
  int month = 1;
  int day = 1;
  int day_of_year = unstated;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int micros = 0;
  int offset_minutes = 0;
  Half half = Half::unstated;
  bool has_offset = false;
  bool finer_than_micros = false;
};

// Each `take` reads from the front of `text` and removes what it read. After a failure, `text` is of no further use.

/// As many digits as there are, up to `most`.
constexpr bool take_number(std::string_view& text, std::size_t least, std::size_t most, int& number) {
  std::size_t count = 0;
  int sum = 0;
  for (; count < most && count < text.size() && chars::is_digit(text[count]); ++count) {
    sum = sum * 10 + (text[count] - '0');
  }
  text.remove_prefix(count);
  number = sum;
  return count >= least;
}

inline constexpr std::array<std::string_view, 12> month_names{"january",   "february", "march",    "april",
                                                              "may",       "june",     "july",     "august",
                                                              "september", "october",  "november", "december"};

/// In English, whole or cut to three letters.
constexpr bool take_month_name(std::string_view& text, int& month) {
  month = 0;
  for (const std::string_view name : month_names) {
    ++month;
    if (!chars::skip_letters(text, name.substr(0, 3))) continue;
    if (!chars::skip_letters(text, name.substr(3)) && name == "september") chars::skip_letters(text, "t");
    return true;
  }
  return false;
}

/// The digits after the seconds' point.
constexpr bool take_fraction(std::string_view& text, Moment& moment) {
  const std::size_t before = text.size();
  if (!take_number(text, 1, 6, moment.micros)) return false;
  for (std::size_t count = before - text.size(); count < 6; ++count) moment.micros *= 10;
  for (; chars::starts_with_digit(text); text.remove_prefix(1)) {
    if (text.front() != '0') moment.finer_than_micros = true;
  }
  return true;
}

/// Removes nothing if it fails.
constexpr bool take_half_of_day(std::string_view& text, Moment& moment) {
  if (chars::skip_letters(text, "am")) {
    moment.half = Moment::Half::am;
  } else if (chars::skip_letters(text, "pm")) {
    moment.half = Moment::Half::pm;
  }
  return moment.half != Moment::Half::unstated;
}

/// `Z`, `UTC`, `GMT`, `+05`, `+0530` or `+05:30`.
constexpr bool take_offset(std::string_view& text, Moment& moment) {
  moment.has_offset = true;
  if (chars::skip_letters(text, "z") || chars::skip_letters(text, "utc") || chars::skip_letters(text, "gmt")) {
    return true;
  }
  const bool west = chars::skip(text, '-');
  int hours = 0;
  int minutes = 0;
  if (!(west || chars::skip(text, '+')) || !take_number(text, 2, 2, hours)) return false;
  if ((chars::skip(text, ':') || chars::starts_with_digit(text)) && !take_number(text, 2, 2, minutes)) return false;
  moment.offset_minutes = (west ? -1 : 1) * (hours * 60 + minutes);
  return hours < 24 && minutes < 60;
}

constexpr Decoded<Date> date_in(const Moment& moment) {
  if (!is_valid_date(moment.year, moment.month, moment.day)) return Misread::no_such_moment;
  const std::int32_t days = days_from_civil(moment.year, moment.month, moment.day);
  if (moment.day_of_year == Moment::unstated) return Date{days};
  if (moment.day_of_year < 1 || moment.day_of_year > (is_leap_year(moment.year) ? 366 : 365)) {
    return Misread::no_such_moment;
  }
  return Date{days + moment.day_of_year - 1};
}

constexpr Decoded<Time> time_in(const Moment& moment) {
  int hour = moment.hour;
  if (moment.half != Moment::Half::unstated) {
    if (hour < 1 || hour > 12) return Misread::no_such_moment;
    hour = hour % 12 + (moment.half == Moment::Half::pm ? 12 : 0);
  }
  if (hour > 23 || moment.minute > 59 || moment.second > 59) return Misread::no_such_moment;
  if (moment.finer_than_micros) return Misread::inexact;
  return Time{((hour * 60 + moment.minute) * 60 + moment.second) * micros_per_second + moment.micros};
}

constexpr Decoded<DateTime> datetime_in(const Moment& moment) {
  const auto date = date_in(moment);
  if (!date) return date.why;
  const auto time = time_in(moment);
  if (!time) return time.why;
  const DateTime result{date.value.days * micros_per_day + time.value.micros -
                        moment.offset_minutes * (60 * micros_per_second)};
  if (!in_calendar(result)) return Misread::out_of_range;
  return result;
}

}  // namespace rowcall::detail
