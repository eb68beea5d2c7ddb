#include "value/reading.hpp"

#include "reading_cases.hpp"

using namespace rowcall;

TEST_CASE("bools") {
  testing::check_readings({{Type::boolean}, {}, {}}, {{"TRUE", "true"},
                                                      {"t", "true"},
                                                      {"yEs", "true"},
                                                      {"Y", "true"},
                                                      {"1", "true"},
                                                      {"False", "false"},
                                                      {"F", "false"},
                                                      {"no\u00A0", "false"},
                                                      {"N", "false"},
                                                      {"0", "false"},
                                                      {"on", Misread::malformed},
                                                      {"01", Misread::malformed}});
}

TEST_CASE("a message gives what was expected and found, and the key that would settle it") {
  const auto message = [](const detail::Reading& reading, std::string_view text) {
    std::string why;
    detail::read_value(reading, text, &why);
    return why;
  };
  CHECK(message({{Type::integer}, {}, {}}, "12A") == R"(expected a number, found "12A")");
  CHECK(message({{Type::date}, {}, {"%Y%j", "%Y%m%d"}}, "x") ==
        R"(expected a date in the format "%Y%j" or "%Y%m%d", found "x")");

  const struct {
    detail::Reading reading;
    const char* text;
    const char* key;
  } cases[] = {
      {{{Type::decimal, 2}, {}, {}}, "3,75", "decimal_mark"},
      {{{Type::integer}, {}, {}}, "3.000", "thousands_mark"},
      {{{Type::floating}, {',', "."}, {}}, "3.75", "decimal_mark"},
      {{{Type::decimal, 1}, {}, {}}, "3.75", "scale"},
      {{{Type::decimal, 2}, {.implied = true}, {}}, "3.75", "implied"},
      {{{Type::integer}, {.has_sign = false}, {}}, "-3", "sign"},
      {{{Type::integer}, {}, {}}, "- 5", "between its sign and its digits"},
      {{{Type::integer}, {}, {}}, "5 -", "between its sign and its digits"},
      {{{Type::decimal, 2}, {'.', " "}, {}}, "( 1 500.25)", "between its sign and its digits"},
      {{{Type::floating}, {}, {}}, "+\u00A05", "between its sign and its digits"},
      {{{Type::integer}, {}, {}}, "-5 000", "thousands_mark"},
      {{{Type::date}, {}, {}}, "03/09/2031", "format"},
      {{{Type::date}, {}, {}}, "03092031", "format"},
      {{{Type::date}, {}, {}}, "2031-09-03 07:08", "datetime"},
      {{{Type::datetime}, {}, {}}, "2031-09-03 07:08Z", "utc"},
  };
  for (const auto& [reading, text, key] : cases) CHECK(message(reading, text).find(key) != std::string::npos);
}
