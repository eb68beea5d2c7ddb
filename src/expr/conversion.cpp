// Conversions between numbers and bools, and the choice of conversion for any two types.
#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include <rowcall/values/format.hpp>

#include "expr/exact.hpp"
#include "expr/literal.hpp"
#include "expr/operations.hpp"

namespace rowcall::expr {
namespace {

using Int = std::int64_t;

/// The largest power of ten that a float holds exactly.
constexpr int exact_float_places = 22;

[[gnu::noinline]] double nearest_float_by_digits(Wide value, int scale) {
  if (!detail::fits_decimal(value)) return 0;  // The cell is not valid.
  std::array<char, max_written_size> text;
  const char* const end = write(text.data(), Decimal{detail::from_wide(value), scale});
  return std::get<double>(read_as({Type::floating}, {text.data(), end}));
}

auto decimal_to_float(int scale) {
  return [scale, divisor = static_cast<double>(ten_to(scale))](Wide value) {
    constexpr Wide limit = Wide{1} << 53U;
    const bool both_exact = -limit <= value && value <= limit && scale <= exact_float_places;
    return both_exact ? static_cast<double>(narrow(value)) / divisor : nearest_float_by_digits(value, scale);
  };
}

/// The float is taken to be its shortest digits: 0.1, not 0.1000000000000000055.
[[gnu::noinline]] Checked<Wide> decimal_by_digits(double value, int scale, Rounding rounding) {
  if (!std::isfinite(value)) return {0, State::bad_cast};
  std::array<char, max_written_size> text;
  const char* const end =
      std::to_chars(text.data(), text.data() + text.size(), std::abs(value), std::chars_format::scientific).ptr;
  const char* next = text.data();
  Int digits = 0;
  int places = scale + 1;
  for (; *next != 'e'; ++next) {
    if (*next == '.') continue;
    digits = digits * 10 + (*next - '0');
    --places;
  }
  int exponent = 0;
  std::from_chars(next + (next[1] == '+' ? 2 : 1), end, exponent);
  places += exponent;
  if (places > max_decimal_digits) return {0, State::overflow};
  return shifted(value < 0 ? -digits : digits, std::max(places, -max_decimal_digits), rounding);
}

auto float_to_decimal(int scale, Rounding rounding) {
  return [=, factor = static_cast<double>(ten_to(scale))](double value) {
    // Below 1e14 the product is off by less than 0.04, so only values near a half need their digits.
    const double scaled = value * factor;
    if (std::abs(scaled) < 1e14 && scale <= exact_float_places) {
      const auto whole = static_cast<Int>(scaled + std::copysign(0.5, scaled));
      const auto rounded = static_cast<double>(whole);
      if (rounding == Rounding::never ? rounded / factor == value : std::abs(scaled - rounded) < 0.45)
        return Checked<Wide>{whole};
    }
    return decimal_by_digits(value, scale, rounding);
  };
}

StepPtr to_float(const StepPtr& step, ValueType to, Inexact inexact) {
  if (step->type.kind == Type::decimal) {
    const auto nearest = decimal_to_float(step->type.scale);
    if (inexact == Inexact::rounds) return make_step(to, {step}, unary<Wide>(nearest));
    const auto exactly = [nearest, back = float_to_decimal(step->type.scale, Rounding::never)](Wide value) {
      const double result = nearest(value);
      const Checked<Wide> again = back(result);
      return Checked<double>{result, fault_if(again.state != State::valid || again.value != value, State::bad_cast)};
    };
    return make_step(to, {step}, unary<Wide>(exactly), may_fail);
  }
  if (inexact == Inexact::rounds)
    return make_step(to, {step}, unary<Int>([](Int value) { return static_cast<double>(value); }));
  const auto exactly = [](Int value) {
    const auto result = static_cast<double>(value);
    return Checked<double>{result, fault_if(result >= 0x1p63 || static_cast<Int>(result) != value, State::bad_cast)};
  };
  return make_step(to, {step}, unary<Int>(exactly), may_fail);
}

StepPtr to_decimal(const StepPtr& step, ValueType to, Rounding rounding) {
  if (step->type.kind == Type::floating)
    return make_step(to, {step}, unary<double>(float_to_decimal(to.scale, rounding)), may_fail);
  const int places = to.scale - step->type.scale;
  const auto rescale = [=](Wide value) { return shifted(value, places, rounding); };
  constexpr int int_digits = 19;
  const bool can_fail = step->type.kind == Type::integer ? places > max_decimal_digits - int_digits
                                                         : places > 0 || rounding == Rounding::never;
  return make_step(to, {step}, with_exact(*step, [&]<class T>(T) { return unary<T>(rescale); }),
                   {.can_fail = can_fail});
}

StepPtr to_integer(const StepPtr& step, ValueType to, Rounding rounding) {
  if (step->type.kind == Type::decimal) {
    const auto whole = [rounding, places = -step->type.scale](Wide value) {
      return to_int(shifted(value, places, rounding));
    };
    return make_step(to, {step}, unary<Wide>(whole), may_fail);
  }
  const auto whole = [rounding](double value) {
    if (!(value >= -0x1p63 && value < 0x1p63))
      return Checked<Int>{0, std::isnan(value) ? State::bad_cast : State::overflow};
    const double rounded = std::rint(value);  // A float's half goes to the even side.
    return Checked<Int>{static_cast<Int>(rounded),
                        fault_if(rounding == Rounding::never && rounded != value, State::bad_cast)};
  };
  return make_step(to, {step}, unary<double>(whole), may_fail);
}

StepPtr to_boolean(const StepPtr& step, ValueType to, Inexact inexact) {
  if (inexact == Inexact::rounds) {
    return compare(Relation::unequal, step, make_constant({Type::integer}, detail::Cell{Value{Int{0}}}));
  }
  const auto bit = [](Int value) {
    return Checked<bool>{value != 0, fault_if(value != 0 && value != 1, State::bad_cast)};
  };
  return make_step(to, {convert(step, {Type::integer}, inexact)}, unary<Int>(bit), may_fail);
}

/// Null if there is no such conversion.
StepPtr convert_number(const StepPtr& step, ValueType to, Inexact inexact) {
  const Rounding rounding = inexact == Inexact::rounds ? Rounding::nearest : Rounding::never;
  switch (to.kind) {
    case Type::integer: return to_integer(step, to, rounding);
    case Type::decimal: return to_decimal(step, to, rounding);
    case Type::floating: return to_float(step, to, inexact);
    case Type::boolean: return to_boolean(step, to, inexact);
    default: return nullptr;
  }
}

}  // namespace

StepPtr convert(const StepPtr& step, ValueType to, Inexact inexact) {
  if (step->untyped) return make_constant(to, {});
  if (step->type == to) return step;
  if (to.kind == Type::text) return write_as_text(step);
  if (step->type.kind == Type::text) return read_from_text(step, to, inexact);
  if (step->type.kind == Type::boolean && is_number(to.kind)) {
    return convert(make_step({Type::integer}, {step}, unary<Truth>([](Truth value) { return Int{value}; })), to);
  }
  StepPtr converted =
      is_number(step->type.kind) ? convert_number(step, to, inexact) : convert_temporal(step, to, inexact);
  if (!converted) throw SourceError(fmt::format("cannot convert {} to {}", type_name(*step), name_of(to.kind)));
  return converted;
}

StepPtr limit_digits(const StepPtr& step, int digits) {
  const auto within = [limit = ten_to(digits)](Wide value) {
    return Checked<Wide>{value, fault_if(value <= -limit || value >= limit, State::overflow)};
  };
  return make_step(step->type, {step}, unary<Wide>(within), may_fail);
}

}  // namespace rowcall::expr
