#include <doctest/doctest.h>

#include <string>
#include <utility>

#include "expression_support.hpp"

namespace rowcall::testing {
namespace {

using expr::Node;
using Row = std::pair<const char*, const char*>;

std::string shape(const Node& node) {
  if (node.kind == Node::Kind::literal) return to_string(node.value);
  if (node.kind == Node::Kind::star) return "*";
  std::string text = node.qualifier.empty() ? node.name : node.qualifier + ":" + node.name;
  if (node.kind == Node::Kind::name) return text;
  for (const Node& argument : node.arguments) text.append(" ").append(shape(argument));
  return '(' + text + ')';
}

TEST_CASE("expressions parse with SQL's precedence") {
  constexpr Row rows[] = {
      {"1 + 2 * 3 - 4", "(- (+ 1 (* 2 3)) 4)"},
      {"a -1", "(- a 1)"},
      {"-a * -2", "(* (- a) -2)"},
      {"a || b + 1 || 'it''s'", "(|| a (+ b 1) it's)"},
      {"a OR b And c and NOT d = 1", "(or a (and b c (not (= d 1))))"},
      {"a != 1", "(<> a 1)"},
      {"a not in (1, 2) and b between 1 and 2", "(and (not (in a 1 2)) (between b 1 2))"},
      {"a not like 'x' escape '!'", "(not (like a x !))"},
      {"a = b is not null", "(not (is null (= a b)))"},
      {R"("Odd ""Name""" + a."b c" + "x y".b)", R"((+ (+ Odd "Name" a:b c) x y:b))"},
      {"größe + android + nullable + end + date + case.id",
       "(+ (+ (+ (+ (+ größe android) nullable) end) date) case:id)"},
      {"interval -1 and interval", "(and (- interval 1) interval)"},
      {"d + INTERVAL -3 Days", "(+ d (days:interval -3))"},
      {"case a when 1 then b else c end", "(case of a 1 b c)"},
      {"case when a then end end", "(case a end)"},
      {"SUM(r.v) filter (where r.v < 0) = count(*) + lines()",
       "(= (filter (sum r:v) (< r:v 0)) (+ (count *) (lines)))"},
      {"\n date '2027-01-02'\t", "2027-01-02"},
  };
  for (const auto& [text, expected] : rows) CHECK(shape(expr::parse(text)) == expected);
}

TEST_CASE("a node knows its place in the text") {
  const char* const text = " (a + b) * 2  =  sum(r.v) filter (where x is null) ";
  const Node root = expr::parse(text);
  CHECK(std::string{root.arguments[0].source.in(text)} == "(a + b) * 2");
  CHECK(std::string{root.arguments[1].source.in(text)} == "sum(r.v) filter (where x is null)");
  CHECK(std::string{root.arguments[1].arguments[0].arguments[0].source.in(text)} == "r.v");
}

TEST_CASE("a wrong expression is refused with its cause and place") {
  constexpr Row rows[] = {
      {"", "expected a value, found the end (at position 1)"},
      {"1 + ) ", "expected a value, found \") \" (at position 5)"},
      {"(1", "expected \")\""},
      {"f(1 2)", "expected \",\" or \")\""},
      {"'abc", "a closing single quote"},
      {"1 2", "expected an operator or the end"},
      {"1 < 2 < 3", "expected an operator or the end"},
      {"1 --2", "expected an operator or the end"},
      {"12abc", "after the number"},
      {"1 not 2", "\"in\", \"between\" or \"like\""},
      {"1 is 2", "expected \"null\""},
      {"1 in ()", "expected a value"},
      {"case when true then 1", "expected \"end\""},
      {"cast(1 as blob)", "expected a type"},
      {"cast(1 as decimal)", "needs its scale"},
      {"cast(1 as decimal(99999999999))", "1 to 38 digits"},
      {"date '2027-02-30'", "2027-02-30"},
      {"1e999", "out of a float's range"},
      {"123456789012345678901234567890123456789", "more than 38 digits"},
      {"uper('a')", "unknown function \"uper\"; did you mean \"upper\"?"},
      {"substr('a')", "substr takes 2 or 3 arguments, not 1"},
      {"a.b", "unknown name \"a.b\""},
      {"lines()", "lines() cannot be used here"},
      {"abs(*)", "only in count(*)"},
      {"abs(1) filter (where true)", "only after a total"},
      {"true and 1 + 'a' = 2", "+ needs a number, not text: give the field a \"type\", or use cast (at position 10)"},
      {"1 and true", "must be bool, not int"},
      {"1 = true", "cannot compare int with bool"},
      {"1 = 'one'", "\"one\""},
      {"coalesce(1, true)", "coalesce mixes int and bool"},
      {"cast(date '2027-01-02' as int)", "cannot convert date to int"},
      {"interval 1 day", "can only be added"},
      {"date '2027-01-02' + interval '1 day 2 hours'", "one whole number and one unit"},
      {"date '2027-01-02' + interval 1.5 day", "must be int"},
      {"time '10:00' + interval 1 month", "no months"},
      {"date '2027-01-02' + 1.5", "cannot compute date + decimal(1)"},
      {"0.00000000000000000001 * 0.00000000000000000001", "40 decimal places"},
      {"'a' like 'a!' escape '!'", "ends in its escape"},
      {"'a' like 'a' escape 'xy'", "one character"},
  };
  for (const Row& row : rows) {
    const std::string message = refusal(row.first);
    CHECK_MESSAGE(message.find(row.second) != std::string::npos, doctest::String{row.first}, " gave: ", message);
  }
}

TEST_CASE("depth is bounded, but lists are not") {
  CHECK(refusal(repeated("(", 64) + "1" + repeated(")", 64)) == "");
  for (const char* const opening : {"(", "not ", "- ", "abs(", "case when "}) {
    CHECK(refusal(repeated(opening, 5000) + "x").find("nested more than 64") != std::string::npos);
  }
  CHECK(refusal(repeated("1 + ", 200) + "1") == "");
  CHECK(refusal(repeated("1 + ", 100'000) + "1").find("operations are chained") != std::string::npos);
  CHECK(refusal(repeated("false or ", 2000) + "true") == "");
}

}  // namespace
}  // namespace rowcall::testing
