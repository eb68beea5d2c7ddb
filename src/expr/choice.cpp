// `case`, `coalesce` and `nullif`: each row picks one argument, and takes its cell.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include "expr/operations.hpp"
#include "expr/text_kernel.hpp"

namespace rowcall::expr {
namespace {

using Pick = std::uint32_t;

/// Picks `pick` in the rows where `takes(state, row)` holds. Later calls win.
template <class Takes>
void pick_where(Pick* __restrict picks, std::size_t rows, const Operand& tested, Pick pick, Takes takes) {
  const State* const states = tested.column.states;
  if (tested.constant) {
    if (takes(states[0], 0)) std::fill_n(picks, rows, pick);
    return;
  }
  for (std::size_t row = 0; row < rows; ++row) picks[row] = takes(states[row], row) ? pick : picks[row];
}

/// What a pick stands for.
struct Source {
  const State* states;
  const void* data;
  const char* text;
  std::size_t state_mask;
  std::size_t data_mask;
};

Source value_source(const Operand& value) {
  const std::size_t mask = value.constant ? 0 : ~std::size_t{0};
  return {value.column.states, value.column.data, value.column.text, mask, mask};
}

/// A condition is picked only for its fault.
Source fault_source(const Operand& condition) {
  static constexpr Int128 no_value;
  return {condition.column.states, &no_value, nullptr, value_source(condition).state_mask, 0};
}

template <class Stored>
Column gather(const Call& call, const Source* sources, const Pick* picks) {
  const std::size_t rows = call.rows;
  State* __restrict const states = call.arena.allocate<State>(rows);
  Stored* __restrict const values = call.arena.allocate<Stored>(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const Source& source = sources[picks[row]];
    states[row] = source.states[row & source.state_mask];
    std::memcpy(&values[row], static_cast<const Stored*>(source.data) + (row & source.data_mask), sizeof(Stored));
  }
  return {call.type, rows, states, values};
}

/// Moves text constants into one buffer, so that picking among them copies no text.
const char* pool_constants(std::span<Source> sources, detail::Arena& arena) {
  const auto text_of = [](const Source& source) { return static_cast<const Span*>(source.data)->in(source.text); };
  std::size_t total = 0;
  for (const Source& source : sources) total += source.text != nullptr ? text_of(source).size() : 0;
  Span* span = arena.allocate<Span>(sources.size());
  char* const pool = allocate_text(arena, total);
  char* out = pool;
  for (Source& source : sources) {
    if (source.text == nullptr) continue;
    span->begin = static_cast<std::uint32_t>(out - pool);
    out = append(out, text_of(source));
    span->end = static_cast<std::uint32_t>(out - pool);
    source.data = span++;
  }
  return pool;
}

Column gather_text(const Call& call, std::span<Source> sources, const Pick* picks) {
  const char* shared_text = sources.back().text;
  if (std::ranges::all_of(sources, [](const Source& source) { return source.data_mask == 0; })) {
    shared_text = pool_constants(sources, call.arena);
  } else if (std::ranges::any_of(sources,
                                 [&](const Source& s) { return s.text != nullptr && s.text != shared_text; })) {
    shared_text = nullptr;
  }
  Column picked = gather<Span>(call, sources.data(), picks);
  picked.text = shared_text;
  if (shared_text != nullptr) return picked;
  const Span* const spans = picked.values<Span>().data();
  return build_text(
      call, picked.states, [=](std::size_t row) { return spans[row].size(); },
      [=](std::size_t row, char* out) { return append(out, spans[row].in(sources[picks[row]].text)); });
}

Column take_picks(const Call& call, std::span<Source> sources, const Pick* picks) {
  if (call.type.kind == Type::text) return gather_text(call, sources, picks);
  return detail::with_stored(call.type.kind,
                             [&]<class Stored>(Stored) { return gather<Stored>(call, sources.data(), picks); });
}

std::span<Source> value_sources(const Call& call) {
  const std::span sources{call.arena.allocate<Source>(call.arguments.size()), call.arguments.size()};
  std::ranges::transform(call.arguments, sources.begin(), value_source);
  return sources;
}

Column first_that_holds(const Call& call) {
  const std::span<Source> sources = value_sources(call);
  auto index = static_cast<Pick>(sources.size() - 1);
  Pick* const picks = call.arena.filled(call.rows, index);
  while (index > 0) {
    index -= 2;
    const Operand& condition = call.arguments[index];
    const Truth* const values = condition.column.values<Truth>().data();
    sources[index] = fault_source(condition);
    pick_where(picks, call.rows, condition, index + 1, [values](State state, std::size_t row) {
      const Truth value = values[row];
      return (state == State::valid ? value : 0) != 0;
    });
    pick_where(picks, call.rows, condition, index, [](State state, std::size_t) { return failed(state); });
  }
  return take_picks(call, sources, picks);
}

Column first_not_null(const Call& call) {
  auto index = static_cast<Pick>(call.arguments.size() - 1);
  Pick* const picks = call.arena.filled(call.rows, index);
  while (index-- > 0) {
    pick_where(picks, call.rows, call.arguments[index], index,
               [](State state, std::size_t) { return state != State::null; });
  }
  return take_picks(call, value_sources(call), picks);
}

/// The first argument's own cells, null where the second holds.
Column null_where(const Call& call) {
  const std::size_t rows = call.rows;
  const Operand& value = call.arguments[0];
  Column result = value.constant ? detail::broadcast(value.column, rows, call.arena) : value.column;
  const Cells<Truth> equal{call.arguments[1]};
  State* const states = call.arena.allocate<State>(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const State test = equal.state(row);
    states[row] = failed(test) ? test : result.states[row];
    if (test == State::valid && equal[row] != 0) states[row] = State::null;
  }
  result.states = states;
  if (call.type.kind == Type::text) result.data = empty_unless_valid(call, result.values<Span>().data(), states);
  return result;
}

}  // namespace

StepPtr case_when(const Steps& arguments) {
  Steps values;
  for (std::size_t i = 1; i < arguments.size(); i += 2) values.push_back(arguments[i]);
  values.push_back(arguments.size() % 2 == 1 ? arguments.back() : make_null());
  values = unify(std::move(values), "case");
  Steps ordered;
  for (std::size_t i = 0; i + 1 < values.size(); ++i) {
    ordered.push_back(require(arguments[2 * i], Type::boolean, "what follows \"when\""));
    ordered.push_back(values[i]);
  }
  ordered.push_back(values.back());
  return make_step(values[0]->type, std::move(ordered), first_that_holds,
                   {.nullable = std::ranges::any_of(values, &Step::nullable)});
}

StepPtr case_of(const Steps& arguments) {
  const StepPtr subject = share(arguments[0]);
  Steps branches(arguments.begin() + 1, arguments.end());
  for (std::size_t i = 0; i + 1 < branches.size(); i += 2) branches[i] = compare(Relation::equal, subject, branches[i]);
  return case_when(branches);
}

StepPtr coalesce(const Steps& arguments) {
  const Steps values = unify(arguments, "coalesce");
  return make_step(values[0]->type, values, first_not_null, {.nullable = std::ranges::all_of(values, &Step::nullable)});
}

StepPtr nullif(const Steps& arguments) {
  const StepPtr value = share(adapt(arguments[0], *arguments[1]));
  return make_step(value->type, {value, compare(Relation::equal, value, arguments[1])}, null_where, {.nullable = true});
}

}  // namespace rowcall::expr
