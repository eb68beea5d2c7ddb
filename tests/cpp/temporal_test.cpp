#include <rowcall/values/temporal.hpp>

#include "reading_cases.hpp"

namespace {

using namespace rowcall;
using testing::check_readings;
using enum Misread;

detail::Reading open(Type type, bool utc = false) { return {{.kind = type, .utc = utc}, {}, {}}; }
detail::Reading stated(const std::string& format) { return {{inspect_format(format).type}, {}, {format}, 1970}; }

static_assert(days_from_civil(1970, 1, 1) == 0 && civil_from_days(11016) == Civil{2000, 2, 29});
static_assert(decode_date("1969-12-31").value == Date{-1});

}  // namespace

TEST_CASE("the calendar counts every day of the years 1 to 9999") {
  std::int32_t days = first_date.days;
  int wrong = 0;
  for (int year = 1; year <= 9999; ++year) {
    for (int month = 1; month <= 12; ++month) {
      const int last = days_in_month(year, month);
      wrong += days_from_civil(year, month, 1) != days || civil_from_days(days) != Civil{year, month, 1};
      days += last;
      wrong += civil_from_days(days - 1) != Civil{year, month, last};
    }
  }
  CHECK(wrong == 0);
  CHECK(days == last_date.days + 1);
}

TEST_CASE("open dates have the year first or the month named") {
  for (const char* text : {"2031-09-03", "2031/9/3", "2031.09.03", "20310903", "3 Sep 2031", "03-SEP-2031", "03sep2031",
                           "September 3, 2031", "Sept. 3rd 2031", "3 Sep, 2031", "2031-Sep-03", "2031-09-03 00:00:00",
                           "\u00A02031-09-03 "}) {
    check_readings(open(Type::date), {{text, "2031-09-03"}});
  }
  for (const char* text : {"03/09/2031", "31-09-03", "310903", "3 Sep 31", "2031-09/03", "2031-09", "2031-09-031",
                           "Sep 2031", "3 Septem 2031", "2031-09-03x", "2031", ""}) {
    check_readings(open(Type::date), {{text, malformed}});
  }
  check_readings(open(Type::date), {{"0001-01-01", "0001-01-01"},
                                    {"0000-12-31", no_such_moment},
                                    {"1900-02-29", no_such_moment},
                                    {"03092031", no_such_moment},
                                    {"2031-09-03 00:01", unwanted_time}});
}

TEST_CASE("open times") {
  check_readings(open(Type::time), {{"7:08", "07:08:00"},
                                    {"23:59:59.25", "23:59:59.250000"},
                                    {"12:00 am", "00:00:00"},
                                    {"12:30PM", "12:30:00"},
                                    {"01:02:03,123456000", "01:02:03.123456"},
                                    {"01:02:03.1234567", inexact},
                                    {"13:00 PM", no_such_moment},
                                    {"24:00", no_such_moment},
                                    {"23:59:60", no_such_moment},
                                    {"7:8", malformed},
                                    {"0708", malformed},
                                    {"07:08:09.", malformed},
                                    {"07:08Z", unwanted_offset}});
}

TEST_CASE("open datetimes take an offset only if they are UTC") {
  check_readings(open(Type::datetime), {{"1969-12-31 23:59:59.5", "1969-12-31T23:59:59.500000"},
                                        {"2031-09-03", "2031-09-03T00:00:00"},
                                        {"20310903T070809", "2031-09-03T07:08:09"},
                                        {"20310903070809", "2031-09-03T07:08:09"},
                                        {"Sep 3, 2031, 7:08 PM", "2031-09-03T19:08:00"},
                                        {"2031-09-03T07:08Z", unwanted_offset},
                                        {"2031-09-03T", malformed}});
  check_readings(open(Type::datetime, true), {{"2031-09-03T23:00-0130", "2031-09-04T00:30:00"},
                                              {"2031-09-03 07:08:09 +02", "2031-09-03T05:08:09"},
                                              {"2031-09-03 07:08 UTC", "2031-09-03T07:08:00"},
                                              {"2031-09-03 07:08", "2031-09-03T07:08:00"},
                                              {"2031-09-03 07:08+24:00", malformed},
                                              {"0001-01-01T00:00+00:01", out_of_range},
                                              {"9999-12-31T23:59-00:01", out_of_range}});
}

TEST_CASE("stated formats") {
  check_readings(stated("%m/%d/%Y"),
                 {{"9/3/2031", "2031-09-03"}, {"13/3/2031", no_such_moment}, {"9/3/31", malformed}});
  check_readings(stated("%Y%m%d"), {{"20311103", "2031-11-03"}, {"2031113", malformed}, {"203111031", malformed}});
  check_readings(
      stated("%y%j"),
      {{"69365", "2069-12-31"}, {"72366", "1972-12-31"}, {"70366", no_such_moment}, {"70000", no_such_moment}});
  check_readings(stated("%b %d %Y"), {{"SEP  3 2031", "2031-09-03"}, {"March 13 2031", "2031-03-13"}});
  check_readings(stated("%Y%%%m"), {{"2031%09", "2031-09-01"}});
  check_readings(stated("%I.%M %p"), {{"7.08 pm", "19:08:00"}, {"0.08 am", no_such_moment}});
  check_readings(stated("%H%M%S%f"), {{"07080925", "07:08:09.250000"}});
  check_readings(stated("%Y-%m-%dT%H:%M%z"),
                 {{"2031-09-03t07:08+01:00", "2031-09-03T06:08:00"}, {"2031-09-03T07:08", malformed}});
  check_readings({{Type::date}, {}, {"%d/%m/%Y", "%m/%d/%Y"}},
                 {{"03/09/2031", "2031-09-03"}, {"09/13/2031", "2031-09-13"}, {"13/13/2031", no_such_moment}});
  CHECK_FALSE(decode_date("310903", {.format = "%y%m%d"}));
}

TEST_CASE("a format must make one date or time") {
  for (const char* format : {"", "YYYY", "%", "%Q", "%Y%M%d", "%Y%m%d%H%m", "%m%d", "%Y%y", "%Y%d", "%Y%j%d", "%I:%M",
                             "%H %p", "%H%S", "%H%M%f", "%H%z", "%Y%m %H", "%H%M%S%f%Y%j"}) {
    INFO(std::string{format});
    CHECK_FALSE(inspect_format(format).error.empty());
  }
  constexpr FormatInfo info = inspect_format("%y%m%d%H%z");
  CHECK((info.error.empty() && info.type == Type::datetime && info.needs_century && info.has_offset));
}
