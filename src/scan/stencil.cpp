#include <algorithm>

#include "scan/moments.hpp"

namespace rowcall::scan {

std::optional<Stencil> Stencil::of(std::string_view format, Type type, int century_start) {
  constexpr std::string_view canonical = "YYYYmmddHHMMSS";
  constexpr std::size_t half = max_size / 2;
  Stencil stencil;
  stencil.digits.fill(0x80);
  stencil.leeway.fill(0xFF);
  if (format.ends_with(".%f")) {
    format.remove_suffix(3);
    stencil.fraction = Fraction::always;
  }

  unsigned seen = 0;  // A bit for each pair of `canonical`.
  const auto add = [&](char expected, std::uint8_t leeway) {
    stencil.expected[stencil.size] = static_cast<std::uint8_t>(expected);
    stencil.leeway[stencil.size++] = leeway;
  };
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (stencil.size + 4 > max_size) return {};
    if (format[at] != '%') {
      add(format[at], 0);
      continue;
    }
    const char directive = ++at < format.size() ? format[at] : '%';
    std::size_t slot = directive == 'y' ? 2 : canonical.find(directive);
    if (slot == std::string_view::npos) return {};
    if (directive == 'y') stencil.century_start = century_start;
    for (const std::size_t end = slot + (directive == 'Y' ? 4 : 2); slot < end; ++slot) {
      if (slot % 2 == 0 && (seen >> (slot / 2) & 1U) != 0) return {};
      seen |= 1U << (slot / 2);
      stencil.digits[stencil.size / half * half + slot] = static_cast<std::uint8_t>(stencil.size % half);
      add('0', 9);
    }
  }

  constexpr unsigned day = 0b1110;
  constexpr unsigned clock = 0b1110000;
  const bool fits =
      type == Type::time ? (seen & day) == 0 : (seen & day) == day && (type == Type::datetime || (seen & clock) == 0);
  if (!fits || (type == Type::date && stencil.fraction != Fraction::never)) return {};
  return stencil;
}

}  // namespace rowcall::scan
