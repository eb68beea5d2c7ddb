#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "expr/literal.hpp"
#include "expr/operations.hpp"
#include "value/text.hpp"

namespace rowcall::expr {
namespace {

bool has_date(Type type) { return type == Type::date || type == Type::datetime; }

/// A literal may be finer than what it stands beside: `'1.5'` by an int, or a datetime by a date.
StepPtr read_literal(std::string_view text, ValueType type) {
  std::string why;
  Value value = read_as(type, text, &why);
  if (value.index() == 0 && is_number(type.kind)) {
    value = read_exact_number(text);
    type = type_of(value);
  } else if (value.index() == 0 && type.kind == Type::date) {
    type = {Type::datetime};
    value = read_as(type, text);
  }
  if (value.index() == 0) throw SourceError(why);
  return make_constant(type, detail::Cell{std::move(value)});
}

}  // namespace

StepPtr require(const StepPtr& step, Type type, std::string_view what) {
  if (step->untyped) return make_constant({type}, {});
  if (step->type.kind == type) return step;
  throw SourceError(fmt::format("{} must be {}, not {}", what, name_of(type), type_name(*step)));
}

Steps require_texts(Steps steps, std::string_view function) {
  for (StepPtr& step : steps) step = require(step, Type::text, fmt::format("an argument of {}", function));
  return steps;
}

StepPtr require_number(const StepPtr& step, std::string_view what) {
  if (step->untyped) return make_constant({Type::integer}, {});
  if (is_number(step->type.kind)) return step;
  throw SourceError(fmt::format("{} needs a number, not {}{}", what, type_name(*step),
                                step->type.kind == Type::text ? ": give the field a \"type\", or use cast" : ""));
}

StepPtr adapt(const StepPtr& step, const Step& beside) {
  if (step->untyped) return make_constant(beside.type, {});
  const auto* const text = step->constant_as<std::string>();
  return text != nullptr && beside.type.kind != Type::text ? read_literal(*text, beside.type) : step;
}

std::optional<ValueType> common_type(ValueType a, ValueType b) {
  if (a == b) return a;
  if (is_number(a.kind) && is_number(b.kind)) {
    if (a.kind == Type::floating || b.kind == Type::floating) return ValueType{Type::floating};
    return ValueType{Type::decimal, std::max(a.scale, b.scale)};
  }
  if (has_date(a.kind) && has_date(b.kind)) return ValueType{Type::datetime, 0, a.utc || b.utc};
  return {};
}

Steps unify(Steps steps, std::string_view what) {
  if (std::ranges::all_of(steps, &Step::untyped)) return steps;
  const auto typed = std::ranges::find_if(steps, [](const StepPtr& step) { return step->type.kind != Type::text; });
  const StepPtr model = typed != steps.end() ? *typed : steps.front();
  ValueType type = model->type;
  for (StepPtr& step : steps) {
    step = adapt(step, *model);
    const std::optional<ValueType> common = common_type(type, step->type);
    if (!common) {
      throw SourceError(fmt::format("{} mixes {} and {}: use cast", what, type_name(*model), type_name(*step)));
    }
    type = *common;
  }
  for (StepPtr& step : steps) step = convert(step, type);
  return steps;
}

}  // namespace rowcall::expr
