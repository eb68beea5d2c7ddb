// The loops that kernels are made of. They run on every cell, valid or not, so an operation must take any number.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <rowcall/values/wide.hpp>

#include "expr/step.hpp"

namespace rowcall::expr {

using detail::Wide;
using Truth = std::uint8_t;

/// A result that may be a fault, or null.
template <class T>
struct Checked {
  T value{};
  State state = State::valid;
};

constexpr State fault_if(bool wrong, State fault) { return wrong ? fault : State::valid; }

/// Kernels compute decimals as `Wide` and see text as `string_view` or `Span`.
template <class T>
T load(const Column& column, std::size_t row) {
  if constexpr (std::is_same_v<T, Wide>) {
    const Int128& cell = static_cast<const Int128*>(column.data)[row];
    // GCC joins the halves by way of the stack.
    return std::endian::native == std::endian::little ? std::bit_cast<Wide>(cell) : detail::to_wide(cell);
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return static_cast<const Span*>(column.data)[row].in(column.text);
  } else {
    return static_cast<const T*>(column.data)[row];
  }
}

template <class T>
auto stored(T value) {
  if constexpr (std::is_same_v<T, Wide>) {
    return detail::from_wide(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    return static_cast<Truth>(value);
  } else {
    return value;
  }
}

/// The cells of an operand that has one for each row.
template <class T>
struct Varying {
  explicit Varying(const Operand& operand) : column(operand.column) {}
  T operator[](std::size_t row) const { return load<T>(column, row); }
  Column column;
};

template <class T>
struct Fixed {
  explicit Fixed(const Operand& operand) : value(load<T>(operand.column, 0)) {}
  T operator[](std::size_t /*row*/) const { return value; }
  T value;
};

/// Either of those, where a loop for each is not worth its code.
template <class T>
struct Cells {
  explicit Cells(const Operand& operand) : column(operand.column), mask(operand.constant ? 0 : ~std::size_t{0}) {}
  T operator[](std::size_t row) const { return load<T>(column, row & mask); }
  State state(std::size_t row) const { return column.states[row & mask]; }
  Column column;
  std::size_t mask;
};

/// For each row: failed if an argument is, else null if one is, else valid.
const State* argument_states(const Call& call);

/// Replaces the operation's own `states` where an argument is not valid, and gives them back.
const State* overrule(const Call& call, State* states);

/// A column of `operation(cells[row]...)`, which may be `Checked`. It is null or failed where an argument is.
template <class Operation, class... Source>
Column map_rows(const Call& call, const Operation operation, const Source... cells) {  // NOLINT(*-value-param)
  using Result = decltype(operation(cells[0]...));
  const std::size_t rows = call.rows;
  if constexpr (requires(Result result) { result.state; }) {
    auto* __restrict const values = call.arena.allocate<decltype(stored(Result{}.value))>(rows);
    auto* __restrict const states = call.arena.allocate<State>(rows);
    for (std::size_t row = 0; row < rows; ++row) {
      const Result result = operation(cells[row]...);
      values[row] = stored(result.value);
      states[row] = result.state;
    }
    return {call.type, rows, overrule(call, states), values};
  } else {
    auto* __restrict const values = call.arena.allocate<decltype(stored(Result{}))>(rows);
    for (std::size_t row = 0; row < rows; ++row) values[row] = stored(operation(cells[row]...));
    return {call.type, rows, argument_states(call), values};
  }
}

template <class T, class Operation>
Kernel unary(Operation operation) {
  return [operation](const Call& call) { return map_rows(call, operation, Varying<T>{call.arguments[0]}); };
}

template <class A, class B = A, class Operation>
Kernel binary(Operation operation) {
  return [operation](const Call& call) {
    const Operand& a = call.arguments[0];
    const Operand& b = call.arguments[1];
    if (b.constant) return map_rows(call, operation, Varying<A>{a}, Fixed<B>{b});
    if (a.constant) return map_rows(call, operation, Fixed<A>{a}, Varying<B>{b});
    return map_rows(call, operation, Varying<A>{a}, Varying<B>{b});
  };
}

/// One loop instead of three, for an operation that would not be vectorised anyway.
template <class A, class B = A, class Operation>
Kernel scalar_binary(const Operation& operation) {
  return [operation](const Call& call) {
    return map_rows(call, operation, Cells<A>{call.arguments[0]}, Cells<B>{call.arguments[1]});
  };
}

}  // namespace rowcall::expr
