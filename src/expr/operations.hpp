// Each operator and function: it checks its arguments' types, throws `SourceError` if they are wrong, and gives a step.
// The number of arguments has been checked.
#pragma once

#include <cstdint>
#include <string_view>

#include "expr/step.hpp"

namespace rowcall::expr {

// coercion.cpp: the conversions that need no cast.

/// The step itself, or a null of that type. `what` names it in the error.
StepPtr require(const StepPtr& step, Type type, std::string_view what);
/// The same for each argument of a function on text.
Steps require_texts(Steps steps, std::string_view function);
/// The same for any number. A bare null is an int.
StepPtr require_number(const StepPtr& step, std::string_view what);
/// A bare null or a text literal takes the type of what it stands `beside`. Any other step stays as it is.
StepPtr adapt(const StepPtr& step, const Step& beside);
/// The type to which both convert, if there is one.
std::optional<ValueType> common_type(ValueType a, ValueType b);
/// Converts them all to their common type.
Steps unify(Steps steps, std::string_view what);

// conversion.cpp

enum class Inexact : std::uint8_t { rounds, fails };
StepPtr convert(const StepPtr& step, ValueType to, Inexact inexact = Inexact::rounds);
/// A decimal, which fails if it has more digits than that.
StepPtr limit_digits(const StepPtr& step, int digits);

// text_conversion.cpp

StepPtr write_as_text(const StepPtr& step);
/// Blank text is null, as a blank field is.
StepPtr read_from_text(const StepPtr& step, ValueType to, Inexact inexact);

// comparison.cpp

enum class Relation : std::uint8_t { equal, unequal, less, less_or_equal, greater, greater_or_equal };
StepPtr compare(Relation relation, StepPtr a, StepPtr b);
StepPtr in_list(const Steps& arguments);
StepPtr between(const Steps& arguments);

// logic.cpp

StepPtr logical_and(const Steps& arguments);
StepPtr logical_or(const Steps& arguments);
StepPtr logical_not(const Steps& arguments);
StepPtr is_null(const Steps& arguments);

// choice.cpp

/// Conditions and values in turn, then perhaps the value for `else`.
StepPtr case_when(const Steps& arguments);
/// The subject, then as `case_when`, but with values to compare in place of conditions.
StepPtr case_of(const Steps& arguments);
StepPtr coalesce(const Steps& arguments);
StepPtr nullif(const Steps& arguments);

// arithmetic.cpp

StepPtr plus(const Steps& arguments);
StepPtr minus(const Steps& arguments);
StepPtr multiply(const Steps& arguments);
StepPtr divide(const Steps& arguments);
StepPtr remainder(const Steps& arguments);
StepPtr absolute(const Steps& arguments);

// rounding.cpp

StepPtr round_up(const Steps& arguments);
StepPtr round_down(const Steps& arguments);
StepPtr round_nearest(const Steps& arguments);

// dates.cpp

enum class Sign : std::int8_t { plus = 1, minus = -1 };
/// `a + b` or `a - b`, where one is a date, a time or a datetime.
StepPtr add_temporal(StepPtr a, Sign sign, StepPtr b);
/// `moment + interval amount unit`. With no unit, `amount` is text that holds both.
StepPtr add_interval(const StepPtr& moment, Sign sign, StepPtr amount, std::string_view unit);
StepPtr make_date(const Steps& arguments);
/// Between date, time and datetime. Null if there is no such conversion.
StepPtr convert_temporal(const StepPtr& step, ValueType to, Inexact inexact);

// text_parts.cpp

StepPtr substr(const Steps& arguments);
StepPtr trim(const Steps& arguments);
StepPtr ltrim(const Steps& arguments);
StepPtr rtrim(const Steps& arguments);
StepPtr length(const Steps& arguments);
StepPtr starts_with(const Steps& arguments);

// text_edits.cpp

StepPtr concatenate(const Steps& arguments);
StepPtr upper(const Steps& arguments);
StepPtr lower(const Steps& arguments);
StepPtr replace(const Steps& arguments);
StepPtr repeat(const Steps& arguments);

// like.cpp

StepPtr like(const Steps& arguments);

}  // namespace rowcall::expr
