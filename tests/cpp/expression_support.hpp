// Evaluates an expression over a small table, and spells the result as text.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/values/format.hpp>

#include "expr/expression.hpp"
#include "value/cells.hpp"

namespace rowcall::testing {

struct NamedCells {
  std::string name;
  ValueType type;
  std::vector<detail::Cell> cells;
};
using Inputs = std::vector<NamedCells>;

inline expr::Expression compile_over(const Inputs& inputs, const expr::Node& root, std::optional<ValueType> as = {}) {
  const auto resolve = [&](const expr::Node& node) -> std::optional<expr::Binding> {
    const auto input = std::ranges::find(inputs, node.name, &NamedCells::name);
    if (node.kind != expr::Node::Kind::name || input == inputs.end()) return {};
    const bool has_null = std::ranges::count(input->cells, State::null, &detail::Cell::state) > 0;
    return expr::Binding{static_cast<std::size_t>(input - inputs.begin()), input->type, has_null};
  };
  return {root, resolve, as};
}

inline std::string spell(const detail::Cell& cell) {
  constexpr const char* states[] = {"null", "", "!unreadable", "!overflow", "!zero", "!cast", "!argument"};
  return cell.state == State::valid ? to_string(cell.value) : states[static_cast<int>(cell.state)];
}

/// Such as `int 1|null|!overflow`: the type, then each row.
inline std::string evaluate(const expr::Expression& expression, const Inputs& inputs, bool constant_inputs = false) {
  detail::Arena arena;
  std::vector<expr::Operand> operands;
  for (const NamedCells& input : inputs)
    operands.push_back({column_of(input.type, input.cells, arena), constant_inputs});
  const Column column = expression.evaluate(operands, inputs.empty() ? 1 : inputs[0].cells.size(), arena);
  std::string result{name_of(column.type.kind)};
  for (std::size_t row = 0; row < column.size; ++row) {
    result += row == 0 ? ' ' : '|';
    result += spell(detail::cell_at(column, row));
    if (column.type.kind == Type::text && column.is_null(row) && column.values<Span>()[row].size() != 0) {
      result += " with text";
    }
  }
  return result;
}

/// The message with which `text` is refused, or else empty.
inline std::string refusal(std::string_view text, const Inputs& inputs = {}) {
  try {
    compile_over(inputs, expr::parse(text));
  } catch (const expr::SourceError& error) {
    return error.what();
  }
  return {};
}

inline std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace rowcall::testing
