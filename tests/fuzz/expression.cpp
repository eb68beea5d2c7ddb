// Expressions, over columns of awkward values. A column at a time must give what a row at a time gives.
#include <fmt/format.h>

#include <cstdint>
#include <limits>
#include <optional>

#include "expression_support.hpp"
#include "support/target.hpp"
#include "value/text.hpp"

namespace rowcall::fuzz {
namespace {

using detail::Cell;
using namespace testing;

constexpr std::size_t row_count = 6;

/// A column of the type of these expressions, which ends with a null.
NamedCells column(const std::string& name, const std::string& type, std::initializer_list<const char*> texts) {
  NamedCells named{name, {}, {}};
  for (const char* const text : texts) {
    detail::Arena arena;
    const Column one =
        compile_over({}, expr::parse(fmt::format("cast('{}' as {})", text, type))).evaluate({}, 1, arena);
    named.type = one.type;
    named.cells.push_back(detail::cell_at(one, 0));
    require(named.cells.back().state == State::valid, text);
  }
  named.cells.resize(row_count);
  std::ranges::rotate(named.cells, named.cells.begin() + name[0] % std::ssize(named.cells));
  return named;
}

const Inputs& inputs() {
  static const Inputs all{
      column("i", "int", {"0", "-1", "7", "9223372036854775807", "-9223372036854775808"}),
      column("n", "int", {"2", "-3", "1", "40", "12"}),
      column("d", "decimal(2)",
             {"0", "-0.05", "12.50", "92233720368547758.08", "-999999999999999999999999999999999999.99"}),
      column("e", "decimal(37)", {"0", "0.5", "-9.9999999999999999999999999999999999999", "1", "2.5"}),
      column("f", "float", {"-0.0", "2.5", "nan", "-inf", "1e308"}),
      column("s", "text", {"", " 12 ", "Éa%_ß🙂", "2024-02-29", "true"}),
      column("b", "bool", {"true", "false", "true", "true", "false"}),
      column("day", "date", {"0001-01-01", "9999-12-31", "2024-02-29", "1969-12-31", "2023-01-31"}),
      column("t", "time", {"00:00:00", "23:59:59.999999", "12:30:00", "01:02:03", "12:00:00.5"}),
      column("at", "datetime",
             {"0001-01-01 00:00:00", "9999-12-31 23:59:59.999999", "1969-12-31 23:59:59.5", "2024-02-29 00:00:00",
              "2000-01-31 12:00:00"})};
  return all;
}

void require_same_by_rows(const expr::Expression& expression) {
  detail::Arena arena;
  std::vector<expr::Operand> operands;
  for (const NamedCells& input : inputs()) operands.push_back({column_of(input.type, input.cells, arena)});
  const Column whole = expression.evaluate(operands, row_count, arena);
  require(whole.type == expression.type() && whole.size == row_count, "the result has the stated type");
  for (std::uint32_t row = 0; row < row_count; ++row) {
    std::vector<expr::Operand> constants;
    for (const expr::Operand& operand : operands) constants.push_back({take(operand.column, {&row, 1}, arena), true});
    const Cell cell = detail::cell_at(whole, row);
    const std::string text = spell(cell);
    const std::string alone = spell(detail::cell_at(expression.evaluate(constants, 1, arena), 0));
    if (text != alone) require(false, fmt::format("row {} is {} in a column, and {} alone", row, text, alone));
    require(expression.can_fail() || !failed(cell.state), "only what can fail does");
    require(expression.nullable() || cell.state != State::null, "only what is nullable is null");
    require(detail::is_utf8(text), "text is UTF-8");
  }
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> all = literals_in("tests/cpp/expression_test.cpp");
  for (const std::string& text : literals_in("tests/cpp/expression_syntax_test.cpp")) all.push_back(text);
  all.insert(all.end(), {"i + n * d - e % f / i", "round(d, -1) + round(f, n) + ceil(e) + floor(d) + abs(i)",
                         "substr(s, n, i) || repeat(s, n) || replace(s, s, d) || trim(s, s)", "day + t < at",
                         "at + interval (i) month", "t - interval (n) hour", "make_date(i, n, n) - day + i",
                         "case when b then i when s like s then d else e end", "coalesce(nullif(i, d), e, f)",
                         "i between d and e or not b and n in (i, f)", "cast(f as decimal(9))", "cast(s as int)"});
  return all;
}

void run(std::string_view input) {
  if (!detail::is_utf8(input)) return;  // A layout is.
  std::optional<expr::Expression> expression;
  try {
    expression = compile_over(inputs(), expr::parse(input));
  } catch (const expr::SourceError& error) {
    return require(detail::is_utf8(error.what()), "a refusal is text");
  }
  require_same_by_rows(*expression);
}

}  // namespace rowcall::fuzz
