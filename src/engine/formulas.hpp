// Evaluates a layout's expressions on a table's rows, and gives the verdicts that rest on them.
#pragma once

#include <cstddef>
#include <string_view>

#include "engine/block.hpp"

namespace rowcall::detail {

Column evaluate(Block& block, Table& table, const Formula& formula);

/// The column of any field, which is decoded or derived if it has not been.
const Column& any_column(Block& block, Table& table, std::size_t field);

Column line_numbers(Block& block, const Table& table);
Column repeat_indexes(Block& block, const Table& group);
/// A column of a group's owner, for each row of the group.
Column owners_column(Block& block, const Table& group, const Column& column);

/// An input that does not depend on any row: a constant, or a field of the last record before `context`.
Column evaluate_alone(const Setup& setup, const Context& context, const Input& input, Arena& arena);

/// Works out the derived fields of one phase.
void derive_fields(Block& block, Table& table, Phase phase);

/// Applies `where`, the derived fields' faults and the row checks, in that order.
void judge_rows(Block& block, Table& table);

std::string failure_message(const Formula& formula, State failure);

/// Why a cell failed, for a message.
std::string_view explain(State failure);

inline bool is_true(const Column& column, std::size_t row) {
  return (static_cast<unsigned>(column.states[row] == State::valid) &
          static_cast<unsigned>(column.values<std::uint8_t>()[row] != 0)) != 0;
}

}  // namespace rowcall::detail
