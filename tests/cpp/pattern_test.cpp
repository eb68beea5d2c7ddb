#include "expr/pattern.hpp"

#include <initializer_list>
#include <utility>

#include <doctest/doctest.h>

#include <rowcall/values/format.hpp>

#include "expr/pattern_steps.hpp"
#include "expr/syntax.hpp"

namespace {

using namespace rowcall;

/// Each captured value in brackets, or "no".
std::string captured(std::string_view source, std::string_view text, const detail::Reading& defaults = {}) {
  const expr::Pattern pattern{source, defaults};
  std::vector<Span> found(pattern.captures().size());
  if (!pattern.match(text, found)) return "no";
  std::string values;
  for (std::size_t i = 0; i < found.size(); ++i) {
    values += '[';
    values += to_string(detail::read_value(pattern.captures()[i].reading, found[i].in(text.data()))) + ']';
  }
  return values;
}

struct Case {
  std::string pattern;
  std::string text;
  std::string values;
};

void check(std::initializer_list<Case> cases, const detail::Reading& defaults = {}) {
  for (const Case& one : cases) {
    INFO(one.pattern, " on ", one.text.substr(0, 80));
    CHECK(captured(one.pattern, one.text, defaults) == one.values);
  }
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE("literals ignore case and the length of gaps") {
  check({{"End of  file", " END \t OF file ", ""},
         {"End of file", "Endof file", "no"},
         {"End", "Ends", "no"},
         {"Größe ΟΔΟΣ", "GRÖßE οδος", ""},
         {"é", "\xC3", "no"},
         {"{{{n:int}}} {*}", "{4} *", "[4]"},
         {"a{*}", "ab", "no"},
         {"*.txt", "a.txt.TXT", ""},
         {"END *", "END", ""},
         {"END *", "ENDS", "no"},
         {"a * b", "a b", ""},
         {"*", "", ""}});
}

TEST_CASE("text captures are trimmed, short and never empty") {
  check({{"Report {title} made at {at:%H:%M:%S}", "Report Sold at home made at 07:08:09", "[Sold at home][07:08:09]"},
         {"{site}_{n:int}.txt", "a_b_12.txt", "[a_b][12]"},
         {"{a}={b}", " x = y=z ", "[x][y=z]"},
         {"{a}={b}", "x= ", "no"},
         {"{name}{n:int}", "café12", "[café][12]"},
         {"{n:int}{unit}", "12 kg", "[12][kg]"}});
}

TEST_CASE("typed captures take what their type reads") {
  check({{"Count:{n:int}", "Count: 2", "[2]"},
         {"Count:{n:int}", "Count: two", "no"},
         {"Count:{n:int}", "Count:", "no"},
         {"TOTAL {t:decimal(2)}", "TOTAL 1,234.50", "[1234.50]"},
         {"TOTAL {t:decimal(2)} EUR", "TOTAL 4.5- EUR", "[-4.50]"},
         {"HDR{day:%Y%m%d}{seq:int}", "HDR20310903007", "[2031-09-03][7]"},
         {"{seq:int}{day:%Y%m%d}", "720310903", "[7][2031-09-03]"},
         {"*{day:%Y%m%d}.txt", "shop720310903.txt", "[2031-09-03]"},
         {"Run_{at:%Y%m%d_%H%M%S}_{n:int}.txt", "run_20310903_070809_4.txt", "[2031-09-03T07:08:09][4]"},
         {"{day:date} {ok:bool} {x:float}", "Sep 3, 2031 yes -1e3", "[2031-09-03][true][-1000.0]"},
         {"{day:date}*", "2031-09-03 07:08", "[2031-09-03]"},
         {"{day:%Y%m%d}", "20311303", "no"}});
  check({{"{t:decimal(1)} on {day:%d.%m.%y}", "1 234,5 on 3.9.31", "[1234.5][2031-09-03]"},
         {"{a:int} {b:int}", "1 234", "[1][234]"}},
        {{}, {',', " "}, {}, 1970});
}

TEST_CASE("a separator is not part of the number beside it") {
  check({{"END,{n:int},{sum:int}", "END,2,300", "[2][300]"},
         {"END,{n:int},{sum:int}", "END,2,100,200,300", "no"},
         {"END,{n:int},*", "END,2,100,200,x", "[2]"},
         {"END,{sum:decimal(2)}", "END,2,100.50", "no"},
         {"{t:decimal(2)}, {n:int}", "2,100.50, 3", "[2100.50][3]"},
         {"{a:int}-{b:int}", "1--2", "[1][-2]"},
         {"v{a:int}.{b:int}", "v1.0", "[1][0]"},
         {"{n:int}*", "12-north", "[12]"}});
}

TEST_CASE("a wild neighbour never hides part of a value") {
  check({{"{n:int}*", "12.5", "no"},
         {"*{n:int}", "x 12.5", "no"},
         {"{t:decimal(2)}*", "1.005 EUR", "no"},
         {"{n:int}*", "99999999999999999999", "no"},
         {"{n:int}*", repeated("0", 200) + "1", "no"},
         {"{n:int}{unit}", "123", "no"},
         {"{n:int}*", "12, more", "[12]"},
         {"*{at:%H:%M}", "at 25:30", "no"},
         {"{day:%Y-%m-%d}*", "2031-09-45", "no"},
         {"{at:datetime}*", "2031-09-03 07:08+02:00", "no"}});
}

TEST_CASE("matching does not blow up on long or repetitive text") {
  check({{"*a*a*a*a*a*a*a*a*b", repeated("a", 100000), "no"},
         {"{a} {b} * {n:int} x", "a" + repeated(" ", 100000) + "1" + repeated(" ", 100000) + "y", "no"},
         {"*1{a:int}1{b:int}1{c:int}1{d:int}1{e:int}1{f:int}x", repeated("1", 200), "no"},
         {"{a},{b},{n:int};", repeated("x,", 50000) + "7;", "[x][" + repeated("x,", 49998) + "x][7]"}});
}

TEST_CASE("a pattern tells its prefix") {
  CHECK(std::string{expr::Pattern{" RowCnt {n:int}", {}}.prefix()} == "rowcnt");
  CHECK(std::string{expr::Pattern{"Größe", {}}.prefix()} == "gr");
  CHECK(expr::Pattern{"{a}x", {}}.prefix().empty());
}

TEST_CASE("a faulty pattern is refused with its cause") {
  const std::string longest = repeated("a ", max_pattern_steps / 2) + "*";
  CHECK(captured(longest.substr(0, longest.size() - 2) + "*", repeated("a ", 200)).empty());
  const std::pair<std::string, const char*> cases[] = {{" ", "empty"},
                                                       {"a {b", "{{"},
                                                       {"a}", "}}"},
                                                       {"{}", "{name}"},
                                                       {"{a:}", "{name:type}"},
                                                       {"{%Y}", "name must come first"},
                                                       {"{a} {a}", "twice"},
                                                       {"{a:integer}", "unknown type"},
                                                       {"{a:decimal}", "scale"},
                                                       {"{a:decimal(39)}", "scale"},
                                                       {"{a:%y%m%d}", "century_start"},
                                                       {"{a:%Q}", "directive"},
                                                       {"{a}{b}", "between"},
                                                       {"{a}*", "between"},
                                                       {"{a:int}{b:int}", "between"},
                                                       {"\xFF", "UTF-8"},
                                                       {longest, "256"}};
  for (const auto& one : cases) {
    CHECK_THROWS_WITH_AS(captured(one.first, ""), doctest::Contains(one.second), expr::SourceError);
  }
}
