// The compiler's 128-bit integers, which stay out of public types because their traits differ between dialects.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <rowcall/types.hpp>

namespace rowcall::detail {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

constexpr Wide to_wide(Int128 value) {
  return static_cast<Wide>(static_cast<UnsignedWide>(value.high) << 64U | value.low);
}

constexpr Int128 from_wide(Wide value) {
  return {static_cast<std::int64_t>(value >> 64), static_cast<std::uint64_t>(value)};
}

inline constexpr auto powers_of_ten = [] {
  std::array<Wide, max_decimal_digits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

constexpr bool fits_decimal(Wide value) { return -powers_of_ten.back() < value && value < powers_of_ten.back(); }

}  // namespace rowcall::detail
