#include "expr/structure.hpp"

#include <utility>

#include <doctest/doctest.h>

#include "expr/syntax.hpp"

namespace {

using rowcall::expr::Structure;

Structure compiled(std::string_view text) {
  static const std::string names[] = {"a", "b", "c", "détail", "odd \"name\""};
  return rowcall::expr::compile_structure(text, names);
}

/// `records` has one letter for each record, from `a` for the first type.
bool allows(const Structure& structure, std::string_view records) {
  Structure::Place place = Structure::start;
  for (const char record : records) place = structure.after(place, static_cast<std::size_t>(record - 'a'));
  return structure.may_end[place];
}

std::string nested(std::size_t depth) { return std::string(depth, '(') + 'a' + std::string(depth, ')'); }

}  // namespace

TEST_CASE("a structure allows just the orders that it spells") {
  const struct {
    std::string text;
    std::vector<std::string> allowed;
    std::vector<std::string> refused;
  } cases[] = {
      {"a b* c", {"ac", "abbc"}, {"", "ab", "bc", "acc", "adc"}},
      {"(a b* c)+ détail", {"acd", "abcacd"}, {"d", "abd", "acad"}},
      {"a b | c", {"ab", "c"}, {"ac", "abc"}},
      {"a? b?", {"", "a", "b", "ab"}, {"ba", "aa"}},
      {"(a*|b)+c", {"c", "abaabc"}, {"", "ca"}},
      {"(a|b)* a (a|b)", {"aa", "bbab"}, {"a", "aba"}},
      {"\n\"odd \"\"name\"\"\" + \"a\" ", {"ea", "eea"}, {"a"}},
      {nested(64), {"a"}, {"aa"}},
  };
  for (const auto& one : cases) {
    const Structure structure = compiled(one.text);
    for (const std::string& order : one.allowed) CHECK_MESSAGE(allows(structure, order), one.text, ": ", order);
    for (const std::string& order : one.refused) CHECK_MESSAGE(!allows(structure, order), one.text, ": ", order);
  }
}

TEST_CASE("the first record out of place leads to the dead place") {
  const Structure structure = compiled("a c");
  CHECK(structure.after(Structure::start, 2) == Structure::dead);
  CHECK(structure.after(Structure::dead, 0) == Structure::dead);
  CHECK((structure.named == std::vector<bool>{true, false, true, false, false}));
}

TEST_CASE("a faulty structure is refused with its cause") {
  std::string explosive = "(a|b)* a";
  for (int i = 0; i < 12; ++i) explosive += " (a|b)";
  std::string endless;
  for (int i = 0; i < 2048; ++i) endless += "a ";
  const std::pair<std::string, const char*> cases[] = {
      {"", R"(expected a record's name or "(", found the end)"},
      {"a |", R"(name or "(", found the end)"},
      {"(a b", R"-(or ")")-"},
      {"a )", R"-(found ")")-"},
      {"a, b", R"(found ", b")"},
      {"a*+", R"(found "+")"},
      {"()", "a record's name"},
      {"\"a", "closing quote"},
      {"a detail", R"(unknown record "detail"; did you mean "détail"?)"},
      {nested(65), "64 deep"},
      {explosive, "4096 states"},
      {endless, "2047 names"}};
  for (const auto& one : cases) {
    CHECK_THROWS_WITH_AS(compiled(one.first), doctest::Contains(one.second), rowcall::expr::SourceError);
  }
}
