// Arithmetic on unscaled decimals: exact, or a fault. Each has a short way for values that fit in 64 bits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "expr/kernel.hpp"

namespace rowcall::expr {

enum class Rounding : std::uint8_t { never, nearest, up, down };

constexpr Wide ten_to(int exponent) { return detail::powers_of_ten[static_cast<std::size_t>(exponent)]; }

constexpr std::int64_t narrow(Wide value) { return static_cast<std::int64_t>(value); }
constexpr bool is_narrow(Wide value) { return narrow(value) == value; }

constexpr Checked<std::int64_t> to_int(Checked<Wide> wide) {
  return {narrow(wide.value), is_narrow(wide.value) ? wide.state : State::overflow};
}

inline Checked<Wide> exact_sum(Wide a, Wide b) {
  Wide sum = 0;
  const bool wrapped = __builtin_add_overflow(a, b, &sum);
  return {sum, fault_if(wrapped || !detail::fits_decimal(sum), State::overflow)};
}

inline Checked<Wide> exact_product(Wide a, Wide b) {
  if (is_narrow(a) && is_narrow(b)) [[likely]] {
    return {Wide{narrow(a)} * narrow(b)};  // At most 2^126, which has 38 digits.
  }
  Wide product = 0;
  const bool wrapped = __builtin_mul_overflow(a, b, &product);
  return {product, fault_if(wrapped || !detail::fits_decimal(product), State::overflow)};
}

/// `divisor` is positive. A half goes away from zero.
inline Checked<Wide> rounded_quotient(Wide value, Wide divisor, Rounding rounding) {
  const Wide quotient = is_narrow(value) && is_narrow(divisor) ? narrow(value) / narrow(divisor) : value / divisor;
  const Wide rest = value - quotient * divisor;
  switch (rounding) {
    case Rounding::up: return {quotient + (rest > 0 ? 1 : 0)};
    case Rounding::down: return {quotient - (rest < 0 ? 1 : 0)};
    case Rounding::nearest: {
      const Wide half = (divisor + 1) >> 1;
      return {quotient + (rest >= half ? 1 : 0) - (rest <= -half ? 1 : 0)};
    }
    case Rounding::never: break;
  }
  return {quotient, fault_if(rest != 0, State::bad_cast)};
}

/// `value * 10^places`, for `places` from -38 to 38.
inline Checked<Wide> shifted(Wide value, int places, Rounding rounding) {
  return places >= 0 ? exact_product(value, ten_to(places)) : rounded_quotient(value, ten_to(-places), rounding);
}

/// Calls `visit` with a value of the type in which kernels read an int or a decimal.
template <class Visit>
auto with_exact(const Step& step, Visit visit) {
  return step.type.kind == Type::integer ? visit(std::int64_t{}) : visit(Wide{});
}

}  // namespace rowcall::expr
