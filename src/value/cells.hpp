// Moving values into, out of and between columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <rowcall/column.hpp>
#include <rowcall/types.hpp>

#include "value/arena.hpp"

namespace rowcall::detail {

/// Calls `visit` with a value of the type in which a column of `type` stores its cells.
template <class Visit>
decltype(auto) with_stored(Type type, Visit&& visit) {
  switch (type) {
    case Type::text: return visit(Span{});
    case Type::decimal: return visit(Int128{});
    case Type::floating: return visit(double{});
    case Type::boolean: return visit(std::uint8_t{});
    case Type::date: return visit(std::int32_t{});
    default: return visit(std::int64_t{});
  }
}

/// One owned cell, which can outlive its block.
struct Cell {
  State state = State::null;
  Value value;  ///< Null unless the state is valid.

  Cell() = default;
  explicit Cell(State failure) : state(failure) {}
  explicit Cell(Value held) : state(held.index() == 0 ? State::null : State::valid), value(std::move(held)) {}
  bool operator==(const Cell&) const = default;
};

Cell cell_at(const Column& column, std::size_t row);

/// Writes a value that is neither null nor text into row `row` of an array of its stored form.
void store(const Value& value, void* data, std::size_t row);

Column column_of(ValueType type, std::span<const Cell> cells, Arena& arena);

/// The given rows, in that order. Text is shared, not copied.
Column take(const Column& column, std::span<const std::uint32_t> rows, Arena& arena);

/// `cell`, and then the column.
Column prepend(const Cell& cell, const Column& column, Arena& arena);

/// Calls `visit(row)` for each cell in this state, and is quick where they are few.
template <class Visit>
void for_each_in_state(const State* states, std::size_t count, State wanted, Visit visit) {
  const State* const end = states + count;
  for (const State* at = states; at != end; ++at) {
    at = static_cast<const State*>(std::memchr(at, static_cast<int>(wanted), static_cast<std::size_t>(end - at)));
    if (at == nullptr) return;
    visit(static_cast<std::size_t>(at - states));
  }
}

/// The column with null in place of each cell for which `hide(row)` holds.
template <class Hide>
Column null_where(const Column& column, Arena& arena, Hide hide) {
  Column result = column;
  State* const states = arena.clone(column.states, column.size);
  Span* const spans = column.type.kind == Type::text ? arena.clone(column.values<Span>().data(), column.size) : nullptr;
  for (std::size_t row = 0; row < column.size; ++row) {
    if (!hide(row)) continue;
    states[row] = State::null;
    if (spans != nullptr) spans[row] = {};
  }
  result.states = states;
  result.zero_if_null = false;
  if (spans != nullptr) result.data = spans;
  return result;
}

/// The first cell, `size` times.
Column broadcast(const Column& column, std::size_t size, Arena& arena);

}  // namespace rowcall::detail
