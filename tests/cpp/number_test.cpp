#include <rowcall/values/number.hpp>

#include <random>

#include "reading_cases.hpp"

namespace {

using namespace rowcall;
using testing::check_readings;
using enum Misread;

detail::Reading ints(const NumberFormat& format = {}) { return {{Type::integer}, format, {}}; }
detail::Reading floats(const NumberFormat& format = {}) { return {{Type::floating}, format, {}}; }
detail::Reading decimals(std::uint8_t scale, const NumberFormat& format = {}) {
  return {{Type::decimal, scale}, format, {}};
}

}  // namespace

TEST_CASE("ints are exact over their whole range") {
  check_readings(ints(), {{"9223372036854775807", "9223372036854775807"},
                          {"9223372036854775808", out_of_range},
                          {"-9223372036854775808", "-9223372036854775808"},
                          {"-9223372036854775809", out_of_range},
                          {"18446744073709551617", out_of_range},
                          {"000000000000000000000000000000000000000000042", "42"},
                          {"31.00", "31"},
                          {"2.5e3", "2500"},
                          {"2500e-2", "25"},
                          {"3.25", inexact},
                          {"1e19", out_of_range},
                          {"0e99999999999999999999", "0"},
                          {"1e99999999999999999999", out_of_range},
                          {"1e-99999999999999999999", inexact},
                          {"1234567:", malformed},
                          {"1234567/", malformed},
                          {"0x1F", malformed},
                          {"", malformed},
                          {".", malformed},
                          {"1e", malformed},
                          {"e1", malformed},
                          {"nan", malformed}});
}

TEST_CASE("a number has at most one sign") {
  check_readings(ints(), {{"+8", "8"},
                          {"8+", "8"},
                          {"8-", "-8"},
                          {"−8", "-8"},
                          {"(8)", "-8"},
                          {"-0", "0"},
                          {"\u00A0 -8\t\u202F", "-8"},
                          {"--8", malformed},
                          {"-8-", malformed},
                          {"(-8)", malformed},
                          {"(8", malformed},
                          {"()", malformed},
                          {"+", malformed}});
  check_readings(ints({.has_sign = false}), {{"8", "8"}, {"+8", unwanted_sign}, {"(8)", unwanted_sign}});
  check_readings(floats({.has_sign = false}), {{"1e-2", "0.01"}, {"-8", unwanted_sign}, {"-inf", unwanted_sign}});
}

TEST_CASE("open marks are read only where they are certain") {
  check_readings(decimals(3), {{"7,654.3", "7654.300"},
                               {"7,654,321", "7654321.000"},
                               {"7.654", "7.654"},
                               {"7,654", unclear_marks},
                               {"7,65", unclear_marks},
                               {"7.654,3", unclear_marks},
                               {"7.654.321", unclear_marks},
                               {"76,54,321", unclear_marks},
                               {"7654,321.0", unclear_marks},
                               {",654.0", unclear_marks},
                               {"7 654", unclear_marks}});
  check_readings(ints(), {{"25.000", unclear_marks}, {"0.000", "0"}, {"2500.000", "2500"}, {"2,500.000", "2500"}});
  check_readings(floats(), {{"7,654.5", "7654.5"}, {"7,654", unclear_marks}, {"7.654", "7.654"}});
}

TEST_CASE("a stated mark is enforced, and settles the other") {
  check_readings(ints({.decimal_mark = '.'}), {{"25.000", "25"}, {"25,000", "25000"}, {"0,250", unclear_marks}});
  check_readings(decimals(2, {.decimal_mark = ','}), {{"7,5", "7.50"}, {"7.654,3", "7654.30"}, {"7.5", unclear_marks}});
  check_readings(decimals(2, {.thousands_mark = "."}), {{"7.654", "7654.00"}, {"7,5", "7.50"}});
  check_readings(decimals(2, {.thousands_mark = "'"}), {{"7'654.3", "7654.30"}, {"7,654.3", unclear_marks}});
  check_readings(floats({',', " "}),
                 {{"7 654,5", "7654.5"}, {"7\u00A0654\u202F321", "7654321.0"}, {"7.5", unclear_marks}});
}

TEST_CASE("decimals hold 38 digits and never round") {
  const std::string nines(36, '9');
  check_readings(decimals(2), {{nines + ".99", nines + ".99"},
                               {"(" + nines + ")", "-" + nines + ".00"},
                               {"1e36", out_of_range},
                               {nines + "9.99", out_of_range},
                               {".07-", "-0.07"},
                               {"4.", "4.00"},
                               {"4.001", inexact},
                               {"4.1" + std::string(60, '0'), "4.10"},
                               {"125E-2", "1.25"}});
  check_readings(decimals(38), {{"0.5", "0.5" + std::string(37, '0')}, {"1", out_of_range}});
}

TEST_CASE("an implied point cannot also be written") {
  check_readings(decimals(2, {.implied = true}),
                 {{"0004250", "42.50"}, {"5-", "-0.05"}, {"42.50", unwanted_point}, {"42e2", unwanted_point}});
}

TEST_CASE("floats are the nearest double, in any spelling") {
  check_readings(floats(), {{"+.25", "0.25"},
                            {"2.5e-7-", "-2.5e-07"},
                            {"(0)", "-0.0"},
                            {"5e-324", "5e-324"},
                            {"2e308", out_of_range},
                            {"1e-400", out_of_range},
                            {"NaN", "nan"},
                            {"-Infinity", "-inf"},
                            {"+inf", "inf"},
                            {"nan(1)", malformed},
                            {"0x1p3", malformed},
                            {"1e+", malformed},
                            {"-", malformed},
                            {"", malformed}});
  const std::string midpoint = "+9007199254740993." + std::string(900, '0');
  check_readings(floats(), {{midpoint, "9007199254740992.0"}, {midpoint + "1", "9007199254740994.0"}});
}

TEST_CASE("written numbers read back the same") {
  std::mt19937_64 random{1};
  int wrong = 0;
  for (int round = 0; round < 20000; ++round) {
    const auto whole = static_cast<std::int64_t>(random()) >> random() % 64;
    const detail::Wide wide = detail::Wide{whole} * static_cast<std::int64_t>(random() >> (random() % 63 + 1));
    const Decimal exact{detail::from_wide(wide), static_cast<int>(random() % 39)};
    const auto real = std::bit_cast<double>(random());
    wrong += decode_int(to_string(whole)).value != whole;
    wrong += decode_decimal(to_string(exact), exact.scale).value != exact;
    wrong += real > 0 && decode_float("(" + to_string(real) + ")").value != -real;
  }
  CHECK(wrong == 0);
}
