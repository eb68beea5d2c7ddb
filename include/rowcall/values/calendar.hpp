// The proleptic Gregorian calendar, by Howard Hinnant's algorithms. Days count from 1970-01-01.
#pragma once

#include <cstdint>

#include <rowcall/types.hpp>

namespace rowcall {

inline constexpr std::int64_t micros_per_second = 1'000'000;
inline constexpr std::int64_t micros_per_day = 86'400 * micros_per_second;

struct Civil {
  int year = 1970;
  int month = 1;
  int day = 1;
  bool operator==(const Civil&) const = default;
};

constexpr bool is_leap_year(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

constexpr int days_in_month(int year, int month) {
  if (month == 2) return is_leap_year(year) ? 29 : 28;
  return 30 + ((month + month / 8) & 1);
}

/// Is it a day of the years 1 to 9999?
constexpr bool is_valid_date(int year, int month, int day) {
  return year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1 && day <= days_in_month(year, month);
}

namespace detail {
// An era is 400 years. Its years start in March, which puts the leap day last.
inline constexpr int days_per_era = 146'097;
inline constexpr int days_from_first_era = 719'468;
}  // namespace detail

constexpr std::int32_t days_from_civil(int year, int month, int day) {
  if (month <= 2) --year;
  const int era = (year >= 0 ? year : year - 399) / 400;
  const auto year_of_era = static_cast<unsigned>(year - era * 400);
  const auto from_march = static_cast<unsigned>(month > 2 ? month - 3 : month + 9);
  const unsigned month_start = year_of_era * 365 + year_of_era / 4 - year_of_era / 100 + (153 * from_march + 2) / 5;
  return era * detail::days_per_era + static_cast<int>(month_start) + day - 1 - detail::days_from_first_era;
}

constexpr Civil civil_from_days(std::int32_t days) {
  const std::int64_t shifted = std::int64_t{days} + detail::days_from_first_era;
  const std::int64_t era = (shifted >= 0 ? shifted : shifted - (detail::days_per_era - 1)) / detail::days_per_era;
  const auto day_of_era = static_cast<unsigned>(shifted - era * detail::days_per_era);
  const unsigned year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36'524 - day_of_era / 146'096) / 365;
  const unsigned day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
  const unsigned from_march = (5 * day_of_year + 2) / 153;
  const auto month = static_cast<int>(from_march < 10 ? from_march + 3 : from_march - 9);
  return {static_cast<int>(era * 400 + year_of_era) + (month <= 2 ? 1 : 0), month,
          static_cast<int>(day_of_year - (153 * from_march + 2) / 5 + 1)};
}

inline constexpr Date first_date{days_from_civil(1, 1, 1)};
inline constexpr Date last_date{days_from_civil(9999, 12, 31)};

constexpr bool in_calendar(Date date) { return first_date <= date && date <= last_date; }
constexpr bool in_calendar(DateTime moment) {
  return moment.micros >= first_date.days * micros_per_day && moment.micros < (last_date.days + 1) * micros_per_day;
}

constexpr Date date_of(DateTime moment) {
  return {static_cast<std::int32_t>(moment.micros / micros_per_day - (moment.micros % micros_per_day < 0 ? 1 : 0))};
}

constexpr Time time_of(DateTime moment) {
  const std::int64_t rest = moment.micros % micros_per_day;
  return {rest < 0 ? rest + micros_per_day : rest};
}

}  // namespace rowcall
