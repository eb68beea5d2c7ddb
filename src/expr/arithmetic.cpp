#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>

#include "expr/exact.hpp"
#include "expr/operations.hpp"

namespace rowcall::expr {
namespace {

using detail::UnsignedWide;
using Int = std::int64_t;

constexpr ValueType floating{Type::floating};

/// Two numbers, and the type that they have in common.
struct Pair {
  StepPtr a;
  StepPtr b;
  ValueType type;

  Pair(const Steps& arguments, std::string_view what)
      : a(require_number(arguments[0], what)),
        b(require_number(arguments[1], what)),
        type(common_type(a->type, b->type).value()) {}

  StepPtr step(Kernel kernel) const { return make_step(type, {a, b}, std::move(kernel), may_fail); }

  /// Ints are read as they are, with no pass to widen them.
  template <class Operation>
  StepPtr decimal_step(Operation operation) const {
    if (a->type.kind == Type::integer) return step(scalar_binary<Int, Wide>(operation));
    return step(b->type.kind == Type::integer ? scalar_binary<Wide, Int>(operation) : scalar_binary<Wide>(operation));
  }

  template <class Operation>
  StepPtr float_step(Operation operation, bool divides = false) const {
    const auto checked = [operation, divides](double x, double y) {
      constexpr double largest = std::numeric_limits<double>::max();
      const double result = operation(x, y);
      const bool overflows = std::abs(result) > largest && std::abs(x) <= largest && std::abs(y) <= largest;
      return Checked<double>{result, divides && y == 0 ? State::divided_by_zero : fault_if(overflows, State::overflow)};
    };
    return make_step(floating, {convert(a, floating), convert(b, floating)}, scalar_binary<double>(checked), may_fail);
  }
};

/// Wraps, for the one number that has no opposite and that no valid decimal holds.
Wide opposite(Wide value) { return static_cast<Wide>(-static_cast<UnsignedWide>(value)); }

UnsignedWide magnitude(Wide value) { return static_cast<UnsignedWide>(value < 0 ? opposite(value) : value); }

/// `coarse * factor + fine`, which may fit although its first part does not.
[[gnu::noinline]] Checked<Wide> huge_scaled_sum(Wide coarse, Wide factor, Wide fine) {
  Wide sum = 0;
  if (__builtin_add_overflow(coarse, fine / factor, &sum) || __builtin_mul_overflow(sum, factor, &sum)) {
    return {0, State::overflow};
  }
  return exact_sum(sum, fine % factor);
}

Checked<Wide> scaled_sum(Wide coarse, Wide factor, Wide fine) {
  const Checked<Wide> scaled = exact_product(coarse, factor);
  return scaled.state == State::valid ? exact_sum(scaled.value, fine) : huge_scaled_sum(coarse, factor, fine);
}

StepPtr add_decimals(const Pair& pair, Sign sign) {
  const int gap = pair.b->type.scale - pair.a->type.scale;
  if (gap == 0 && sign == Sign::plus) return pair.decimal_step([](Wide a, Wide b) { return exact_sum(a, b); });
  if (gap == 0) return pair.decimal_step([](Wide a, Wide b) { return exact_sum(a, opposite(b)); });
  return pair.decimal_step([sign, gap, factor = ten_to(std::abs(gap))](Wide a, Wide b) {
    if (sign == Sign::minus) b = opposite(b);
    return gap > 0 ? scaled_sum(a, factor, b) : scaled_sum(b, factor, a);
  });
}

StepPtr add(const Steps& arguments, Sign sign) {
  const auto is_temporal = [](const StepPtr& step) { return step->type.kind >= Type::date; };
  if (std::ranges::any_of(arguments, is_temporal)) return add_temporal(arguments[0], sign, arguments[1]);
  const Pair pair{arguments, sign == Sign::plus ? "+" : "-"};
  if (pair.type.kind == Type::decimal) return add_decimals(pair, sign);
  if (pair.type.kind == Type::floating) {
    return pair.float_step([factor = static_cast<double>(sign)](double a, double b) { return a + factor * b; });
  }
  return pair.step(binary<Int>([sign](Int a, Int b) {
    Int result = 0;
    const bool wrapped =
        sign == Sign::plus ? __builtin_add_overflow(a, b, &result) : __builtin_sub_overflow(a, b, &result);
    return Checked<Int>{result, fault_if(wrapped, State::overflow)};
  }));
}

Checked<Int> int_remainder(Int a, Int b) {
  const Int divisor = b == 0 || b == -1 ? 1 : b;  // Either could trap.
  return {a % divisor, fault_if(b == 0, State::divided_by_zero)};
}

/// Two multiplications in place of a division, where both numbers fit in 32 bits (Lemire's method).
Kernel remainder_by(std::uint32_t divisor) {
  return unary<Int>([divisor, inverse = ~std::uint64_t{0} / divisor + 1](Int value) {
    const auto bits = static_cast<std::uint64_t>(value);
    if (bits > std::numeric_limits<std::uint32_t>::max()) return value % divisor;
    return static_cast<Int>((UnsignedWide{inverse * bits} * divisor) >> 64U);
  });
}

/// `(a * 10^places) % b`, a digit at a time, because the product need not fit.
UnsignedWide huge_remainder(UnsignedWide a, int places, UnsignedWide b) {
  UnsignedWide rest = a % b;
  for (int place = 0; place < places; ++place) {
    UnsignedWide tenfold = 0;
    for (int i = 0; i < 10; ++i) tenfold = (tenfold + rest) % b;
    rest = tenfold;
  }
  return rest;
}

/// `gap` is `b`'s scale less `a`'s.
[[gnu::noinline]] Checked<Wide> decimal_remainder(Wide a, Wide b, int gap) {
  if (b == 0) return {0, State::divided_by_zero};
  const Checked<Wide> dividend = exact_product(a, ten_to(std::max(gap, 0)));
  const Checked<Wide> divisor = exact_product(b, ten_to(std::max(-gap, 0)));
  if (divisor.state != State::valid) return {a};
  if (dividend.state != State::valid) {
    const auto rest = static_cast<Wide>(huge_remainder(magnitude(a), gap, magnitude(b)));
    return {a < 0 ? -rest : rest};
  }
  if (is_narrow(dividend.value) && is_narrow(divisor.value)) {
    return {int_remainder(narrow(dividend.value), narrow(divisor.value)).value};
  }
  return {dividend.value % divisor.value};
}

/// Negates the cells that are negative, or all of them.
StepPtr negate(const StepPtr& number, bool all) {
  switch (number->type.kind) {
    case Type::floating:
      return make_step(number->type, {number}, unary<double>([all](double x) { return all ? -x : std::abs(x); }));
    case Type::decimal:
      return make_step(number->type, {number}, unary<Wide>([all](Wide x) { return all || x < 0 ? opposite(x) : x; }));
    default:
      const auto negate_int = [all](Int x) { return to_int({all || x < 0 ? -Wide{x} : Wide{x}}); };
      return make_step(number->type, {number}, unary<Int>(negate_int), may_fail);
  }
}

}  // namespace

StepPtr plus(const Steps& arguments) {
  return arguments.size() == 1 ? require_number(arguments[0], "+") : add(arguments, Sign::plus);
}

StepPtr minus(const Steps& arguments) {
  return arguments.size() == 1 ? negate(require_number(arguments[0], "-"), true) : add(arguments, Sign::minus);
}

StepPtr absolute(const Steps& arguments) { return negate(require_number(arguments[0], "abs"), false); }

StepPtr multiply(const Steps& arguments) {
  Pair pair{arguments, "*"};
  if (pair.type.kind == Type::floating) return pair.float_step(std::multiplies{});
  if (pair.type.kind == Type::integer) {
    return pair.step(binary<Int>([](Int a, Int b) {
      Int product = 0;
      const bool wrapped = __builtin_mul_overflow(a, b, &product);
      return Checked<Int>{product, fault_if(wrapped, State::overflow)};
    }));
  }
  const int scale = pair.a->type.scale + pair.b->type.scale;
  if (scale > max_decimal_digits) {
    throw SourceError(fmt::format("the product would have {} decimal places, and 38 is the most: round a side", scale));
  }
  pair.type.scale = static_cast<std::uint8_t>(scale);
  return pair.decimal_step([](Wide a, Wide b) { return exact_product(a, b); });
}

StepPtr divide(const Steps& arguments) { return Pair{arguments, "/"}.float_step(std::divides{}, true); }

StepPtr remainder(const Steps& arguments) {
  const Pair pair{arguments, "%"};
  if (pair.type.kind == Type::floating)
    return pair.float_step([](double a, double b) { return std::fmod(a, b); }, true);
  if (pair.type.kind == Type::decimal) {
    const int gap = pair.b->type.scale - pair.a->type.scale;
    return pair.decimal_step([gap](Wide a, Wide b) { return decimal_remainder(a, b, gap); });
  }
  if (const Int* const divisor = pair.b->constant_as<Int>();
      divisor && *divisor > 0 && std::in_range<std::uint32_t>(*divisor)) {
    return make_step(pair.type, {pair.a}, remainder_by(static_cast<std::uint32_t>(*divisor)));
  }
  return pair.step(scalar_binary<Int>([](Int a, Int b) { return int_remainder(a, b); }));
}

}  // namespace rowcall::expr
