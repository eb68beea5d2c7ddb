#include "value/text.hpp"

#include <doctest/doctest.h>

namespace detail = rowcall::detail;

TEST_CASE("bytes that are not UTF-8 are shown as escapes") {
  CHECK(detail::is_utf8("aé€😀"));
  CHECK(detail::count_chars("aé€😀") == 4);
  for (const char* bad : {"\x80", "\xC3", "\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"}) {
    CHECK_FALSE(detail::is_utf8(bad));
    CHECK(detail::first_character(bad).size == 0);
  }
  CHECK(detail::printable("é\xE9!\xE2\x82") == R"(é\xE9!\xE2\x82)");
}

TEST_CASE("quoted text hides nothing and stays short") {
  CHECK(detail::in_quotes("a\tb\x1B\xFF\u00A0é") == R"("a\tb\x1B\xFF\u00A0é")");
  const std::string longest = std::string(59, 'x') + "é";
  CHECK(detail::in_quotes(longest) == '"' + longest + '"');
  CHECK(detail::in_quotes(longest + "x") == '"' + longest + "...\"");
}

TEST_CASE("letter case goes beyond ASCII") {
  CHECK(detail::to_lower("ÀB Ж Ⱥ 𐐀 \xFF") == "àb ж ⱥ 𐐨 \xFF");
  CHECK(detail::to_upper("àb ß ı") == "ÀB ß I");
  CHECK(detail::fold_case(U'ς') == detail::fold_case(U'Σ'));
}

TEST_CASE("the nearest name is offered only if it is close") {
  const std::string_view names[] = {"width", "start", "delimiter", "is", "x"};
  const auto nearest = [&](std::string_view word) { return std::string{detail::nearest(word, names)}; };
  CHECK(nearest("widht") == "width");
  CHECK(nearest("START") == "start");
  CHECK(nearest("delim") == "delimiter");
  CHECK(nearest("colour").empty());
  CHECK(nearest("y").empty());
}
