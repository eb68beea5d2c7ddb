#include "expr/kernel.hpp"

#include <algorithm>

namespace rowcall::expr {
namespace {

const State* merge(const State* a, const State* b, const Call& call) {
  const std::size_t rows = call.rows;
  State* __restrict const merged = call.arena.allocate<State>(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const State low = std::min(a[row], b[row]);
    const State high = std::max(a[row], b[row]);
    merged[row] = failed(high) ? high : low;
  }
  return merged;
}

}  // namespace

const State* argument_states(const Call& call) {
  const State* merged = nullptr;
  for (const Operand& argument : call.arguments) {
    const State* states = argument.column.states;
    if (argument.constant) {
      if (states[0] == State::valid) continue;
      states = call.arena.filled(call.rows, states[0]);
    }
    merged = merged == nullptr ? states : merge(merged, states, call);
  }
  return merged != nullptr ? merged : call.arena.filled(call.rows, State::valid);
}

const State* overrule(const Call& call, State* states) {
  const State* const given = argument_states(call);
  const std::size_t rows = call.rows;
  for (std::size_t row = 0; row < rows; ++row) {
    const State own = states[row];
    states[row] = given[row] == State::valid ? own : given[row];
  }
  return states;
}

}  // namespace rowcall::expr
