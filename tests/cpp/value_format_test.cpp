#include <rowcall/values/format.hpp>

#include <limits>
#include <random>
#include <utility>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>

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

TEST_CASE("decimals have the digits that fmt gives, on both sides of each limit") {
  std::vector<Int128> numbers{INT64_MIN, INT64_MAX, {1, 5}, {-1, 5}, {0, UINT64_MAX}};
  for (std::size_t digits = 0; digits < 19; ++digits) {
    const auto power = static_cast<std::int64_t>(detail::powers_of_ten[digits]);
    numbers.insert(numbers.end(), {power - 1, power, 1 - power, -power});
  }
  for (std::int64_t lane = 0; lane < 10'000; ++lane) numbers.emplace_back(lane * 10'001);
  std::mt19937_64 random(1);
  for (int i = 0; i < 10'000; ++i) numbers.emplace_back(static_cast<std::int64_t>(random()) >> (i % 64));

  std::string wrong;
  for (const Int128 number : numbers) {
    for (int scale = 0; scale < 10; ++scale) {
      const detail::Wide wide = detail::to_wide(number);
      std::string expected = fmt::format("{:0{}}", wide < 0 ? -wide : wide, scale + 1);
      if (scale > 0) expected.insert(expected.end() - scale, '.');
      if (wide < 0) expected.insert(expected.begin(), '-');
      if (to_string(Decimal{number, scale}) != expected) wrong = expected;
    }
  }
  CHECK(wrong == "");
}
