// Tables of texts and what a `Reading` makes of them.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <doctest/doctest.h>

#include <rowcall/values/format.hpp>

#include "value/reading.hpp"

namespace rowcall::testing {

struct ReadingCase {
  std::string_view text;
  std::string_view value{};
  Misread why = Misread::none;

  ReadingCase(std::string_view written, std::string_view read) : text(written), value(read) {}
  ReadingCase(std::string_view written, Misread reason) : text(written), value("null"), why(reason) {}
};

inline void check_readings(const detail::Reading& reading, std::initializer_list<ReadingCase> cases) {
  for (const ReadingCase& one : cases) {
    INFO(std::string{one.text});
    CHECK(to_string(detail::read_value(reading, one.text)) == std::string{one.value});
    CHECK(detail::try_reading(reading, one.text) == one.why);
  }
}

}  // namespace rowcall::testing
