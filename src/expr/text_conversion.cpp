// Conversions to and from text.
#include <cstdint>
#include <type_traits>
#include <variant>

#include <rowcall/values/characters.hpp>
#include <rowcall/values/format.hpp>

#include "expr/exact.hpp"
#include "expr/literal.hpp"
#include "expr/operations.hpp"
#include "expr/text_kernel.hpp"

namespace rowcall::expr {
namespace {

template <class T>
Column write_cells(const Call& call) {
  const Column& column = call.arguments[0].column;
  const auto room = [](std::size_t /*row*/) { return max_written_size; };
  return build_text(call, column.states, room, [&column](std::size_t row, char* out) {
    if constexpr (std::is_same_v<T, DateTime>) {
      out = write(out, column.get<T>(row), ' ');
      if (column.type.utc) *out++ = 'Z';
      return out;
    } else {
      return write(out, column.get<T>(row));
    }
  });
}

Kernel writer(Type type) {
  switch (type) {
    case Type::integer: return write_cells<std::int64_t>;
    case Type::decimal: return write_cells<Decimal>;
    case Type::floating: return write_cells<double>;
    case Type::boolean: return write_cells<bool>;
    case Type::date: return write_cells<Date>;
    case Type::time: return write_cells<Time>;
    default: return write_cells<DateTime>;
  }
}

/// Text that is finer than the type: `2.5` as an int, or a datetime as a date. Null if it is not that either.
Value read_rounded(ValueType type, std::string_view text) {
  if (type.kind == Type::date || type.kind == Type::time) {
    const Value moment = read_as({Type::datetime}, text);
    if (moment.index() == 0) return {};
    return type.kind == Type::date ? Value{date_of(std::get<DateTime>(moment))}
                                   : Value{time_of(std::get<DateTime>(moment))};
  }
  if (type.kind != Type::integer && type.kind != Type::decimal) return {};
  const Value number = read_exact_number(text);
  const auto* const decimal = std::get_if<Decimal>(&number);
  if (decimal == nullptr) return {};
  const Checked<Wide> rounded =
      shifted(detail::to_wide(decimal->unscaled), type.scale - decimal->scale, Rounding::nearest);
  if (rounded.state != State::valid) return {};
  if (type.kind == Type::decimal) return Decimal{detail::from_wide(rounded.value), type.scale};
  return is_narrow(rounded.value) ? Value{narrow(rounded.value)} : Value{};
}

Column read_cells(const Call& call, Inexact inexact) {
  const Column& column = call.arguments[0].column;
  State* const states = call.arena.allocate<State>(call.rows);
  void* const data =
      detail::with_stored(call.type.kind, [&](auto zero) -> void* { return call.arena.filled(call.rows, zero); });
  for (std::size_t row = 0; row < call.rows; ++row) {
    states[row] = column.states[row];
    if (states[row] != State::valid) continue;
    const std::string_view text = detail::chars::trim_spaces(column.get<std::string_view>(row));
    if (text.empty()) {
      states[row] = State::null;
      continue;
    }
    Value value = read_as(call.type, text);
    if (value.index() == 0 && inexact == Inexact::rounds) value = read_rounded(call.type, text);
    if (value.index() == 0) states[row] = State::bad_cast;
    detail::store(value, data, row);
  }
  return {call.type, call.rows, states, data};
}

}  // namespace

StepPtr write_as_text(const StepPtr& step) { return make_step({Type::text}, {step}, writer(step->type.kind)); }

StepPtr read_from_text(const StepPtr& step, ValueType to, Inexact inexact) {
  return make_step(to, {step}, [inexact](const Call& call) { return read_cells(call, inexact); },
                   {.can_fail = true, .nullable = true});
}

}  // namespace rowcall::expr
