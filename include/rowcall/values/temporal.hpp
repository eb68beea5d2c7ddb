// Text to date, time and datetime, in the years 1 to 9999 and to the microsecond. Blanks and no-break spaces around a
// value mean nothing. Nothing is allocated or thrown.
#pragma once

#include <string_view>

#include <rowcall/types.hpp>
#include <rowcall/values/calendar.hpp>
#include <rowcall/values/characters.hpp>
#include <rowcall/values/decoded.hpp>
#include <rowcall/values/moment.hpp>
#include <rowcall/values/open_moment.hpp>
#include <rowcall/values/time_format.hpp>

namespace rowcall {

struct TemporalFormat {
  /// One that `inspect_format` accepts. Empty: the spellings that cannot be misread, year first or with a month's name.
  std::string_view format{};
  int century_start = 0;  ///< The first year that `%y` can mean.
  bool utc = false;       ///< A value may have an offset though no format is stated. One without is taken as UTC.
};

namespace detail {

constexpr bool scan_dated(std::string_view text, const TemporalFormat& how, Moment& moment) {
  text = chars::trim_spaces(text);
  if (how.format.empty()) return scan_open_datetime(text, moment);
  return scan_formatted(text, how.format, how.century_start, moment) && moment.year != Moment::unstated;
}

}  // namespace detail

/// A time may follow only if it is midnight, so that nothing is lost.
constexpr Decoded<Date> decode_date(std::string_view text, const TemporalFormat& how = {}) {
  detail::Moment moment;
  if (!detail::scan_dated(text, how, moment)) return Misread::malformed;
  const auto time = detail::time_in(moment);
  if (!time) return time.why;
  if (time.value.micros != 0 || moment.has_offset) return Misread::unwanted_time;
  return detail::date_in(moment);
}

constexpr Decoded<Time> decode_time(std::string_view text, const TemporalFormat& how = {}) {
  text = detail::chars::trim_spaces(text);
  detail::Moment moment;
  const bool scanned = how.format.empty() ? detail::scan_open_time(text, false, moment)
                                          : detail::scan_formatted(text, how.format, how.century_start, moment);
  if (!scanned || moment.year != detail::Moment::unstated) return Misread::malformed;
  if (moment.has_offset) return Misread::unwanted_offset;
  return detail::time_in(moment);
}

/// A date alone is its midnight. A value with an offset comes back in UTC.
constexpr Decoded<DateTime> decode_datetime(std::string_view text, const TemporalFormat& how = {}) {
  detail::Moment moment;
  if (!detail::scan_dated(text, how, moment)) return Misread::malformed;
  if (moment.has_offset && how.format.empty() && !how.utc) return Misread::unwanted_offset;
  return detail::datetime_in(moment);
}

}  // namespace rowcall
