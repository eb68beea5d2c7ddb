#include <algorithm>
#include <cstdint>
#include <utility>

#include "expr/kernel.hpp"
#include "expr/operations.hpp"

namespace rowcall::expr {
namespace {

/// An `and` or `or` gives its argument of the highest rank. A fault's rank is its state, between these last two.
using Rank = std::uint8_t;
constexpr Rank undeciding = 0;
constexpr Rank unknown = 1;
constexpr Rank deciding = 255;

Rank rank_of(State state, Truth value, Truth decides) {
  const Rank if_valid = value == decides ? deciding : undeciding;
  return state == State::valid ? if_valid : std::max(static_cast<Rank>(state), unknown);
}

Column connect(const Call& call, Truth decides) {
  const std::size_t rows = call.rows;
  Rank* __restrict const ranks = call.arena.filled(rows, undeciding);
  for (const Operand& argument : call.arguments) {
    const State* const states = argument.column.states;
    const Truth* const values = argument.column.values<Truth>().data();
    if (argument.constant) {
      const Rank rank = rank_of(states[0], values[0], decides);
      for (std::size_t row = 0; row < rows; ++row) ranks[row] = std::max(ranks[row], rank);
    } else {
      for (std::size_t row = 0; row < rows; ++row) {
        const Rank rank = rank_of(states[row], values[row], decides);
        ranks[row] = ranks[row] < rank ? rank : ranks[row];
      }
    }
  }
  State* __restrict const states = call.arena.allocate<State>(rows);
  Truth* __restrict const values = call.arena.allocate<Truth>(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const Rank rank = ranks[row];
    const State if_not_valid = rank == unknown ? State::null : static_cast<State>(rank);
    states[row] = rank == deciding || rank == undeciding ? State::valid : if_not_valid;
    values[row] = static_cast<Truth>(decides ^ (rank == deciding ? 0 : 1));
  }
  return {call.type, rows, states, values};
}

StepPtr connective(Steps arguments, Truth decides, std::string_view what) {
  for (StepPtr& argument : arguments) argument = require(argument, Type::boolean, what);
  if (arguments.size() == 1) return arguments[0];
  return make_step({Type::boolean}, std::move(arguments),
                   [decides](const Call& call) { return connect(call, decides); });
}

Column test_for_null(const Call& call) {
  const std::size_t rows = call.rows;
  const State* const given = call.arguments[0].column.states;
  State* __restrict const states = call.arena.allocate<State>(rows);
  Truth* __restrict const values = call.arena.allocate<Truth>(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const State state = given[row];
    states[row] = failed(state) ? state : State::valid;
    values[row] = state == State::null ? 1 : 0;
  }
  return {call.type, rows, states, values};
}

}  // namespace

StepPtr logical_and(const Steps& arguments) { return connective(arguments, 0, "each side of \"and\""); }

StepPtr logical_or(const Steps& arguments) { return connective(arguments, 1, "each side of \"or\""); }

StepPtr logical_not(const Steps& arguments) {
  return make_step({Type::boolean}, {require(arguments[0], Type::boolean, "what follows \"not\"")},
                   unary<Truth>([](Truth value) { return value == 0; }));
}

StepPtr is_null(const Steps& arguments) {
  return make_step({Type::boolean}, arguments, test_for_null, {.nullable = false});
}

}  // namespace rowcall::expr
