// Ints and decimals of up to 16 digits, written eight digits at a time. `write` gives the same text, but it branches on
// the count of digits, which no CPU can predict in real data.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include <rowcall/values/format.hpp>

namespace rowcall::detail {

/// The digits of a number below 10^8, as values from 0 to 9, one in each byte and the first in the lowest.
constexpr std::uint64_t eight_digits(std::uint64_t number) {
  // Each step halves every lane at once. The multiplications and shifts divide by 100 and by 10.
  const std::uint64_t fours = number / 10'000 | (number % 10'000) << 32U;
  const std::uint64_t hundreds = (fours * 10'486 >> 20U) & 0x0000'007F'0000'007FU;
  const std::uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16U;
  const std::uint64_t tens = (pairs * 103 >> 10U) & 0x000F'000F'000F'000FU;
  return tens | (pairs - 10 * tens) << 8U;
}

/// Writes the digits [first, last), and uses eight bytes at `out`.
inline char* write_digits(char* out, std::uint64_t digits, int first, int last) {
  const std::uint64_t text = (digits | 0x3030'3030'3030'3030U) >> (8 * first);
  std::memcpy(out, &text, sizeof text);
  return out + (last - first);
}

/// As `write` does, and with the same room.
inline char* write_quickly(char* out, const Decimal& value) {
  constexpr std::uint64_t word_limit = 100'000'000;
  const auto number = static_cast<std::int64_t>(value.unscaled.low);
  const std::uint64_t magnitude = number < 0 ? 0 - value.unscaled.low : value.unscaled.low;
  const bool is_short = value.unscaled.high == number >> 63 && magnitude < word_limit * word_limit && value.scale < 8;
  if (!is_short || std::endian::native != std::endian::little) return write(out, value);

  *out = '-';
  out += number < 0 ? 1 : 0;
  const int point = 8 - value.scale;
  std::uint64_t digits = 0;
  if (magnitude < word_limit) {
    digits = eight_digits(magnitude);
    const std::uint64_t units = std::uint64_t{1} << (8 * (point - 1));  // Written even if it is 0.
    out = write_digits(out, digits, std::countr_zero(digits | units) / 8, point);
  } else {
    const std::uint64_t leading = eight_digits(magnitude / word_limit);
    digits = eight_digits(magnitude % word_limit);
    out = write_digits(write_digits(out, leading, std::countr_zero(leading) / 8, 8), digits, 0, point);
  }
  if (value.scale == 0) return out;
  *out++ = '.';
  return write_digits(out, digits, point, 8);
}

}  // namespace rowcall::detail
