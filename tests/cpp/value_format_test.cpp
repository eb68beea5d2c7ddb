#include <rowcall/values/format.hpp>

#include <limits>
#include <utility>

#include <doctest/doctest.h>

using namespace rowcall;

TEST_CASE("each type has one spelling") {
  const std::pair<Value, std::string> cases[] = {
      {Value{}, "null"},
      {std::string{"as is"}, "as is"},
      {true, "true"},
      {std::int64_t{-12}, "-12"},
      {Decimal{0, 0}, "0"},
      {Decimal{0, 2}, "0.00"},
      {Decimal{-5, 3}, "-0.005"},
      {Decimal{1000, 1}, "100.0"},
      {Decimal{999, 3}, "0.999"},
      {Decimal{{1, 0}, 4}, "1844674407370955.1616"},
      {Decimal{{INT64_MIN, 0}, 38}, "-1.70141183460469231731687303715884105728"},
      {0.1, "0.1"},
      {100000.0, "100000.0"},
      {1e16, "1e+16"},
      {0.0001, "0.0001"},
      {0.00001, "1e-05"},
      {-std::numeric_limits<double>::quiet_NaN(), "nan"},
      {first_date, "0001-01-01"},
      {last_date, "9999-12-31"},
      {Time{1}, "00:00:00.000001"},
      {DateTime{0}, "1970-01-01T00:00:00"},
      {DateTime{-1}, "1969-12-31T23:59:59.999999"},
  };
  for (const auto& [value, text] : cases) CHECK(to_string(value) == text);
}
