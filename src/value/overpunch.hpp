// Zoned numbers, whose first or last character is both a digit and the sign.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <rowcall/types.hpp>

#include "value/arena.hpp"
#include "value/reading.hpp"

namespace rowcall::detail {

/// `A` to `I` and `J` to `R` are the same in every encoding. The rest is not.
struct Zones {
  std::string_view plus_zero = "{";
  std::string_view minus_zero = "}";
  bool has_small_letters = true;  ///< GnuCOBOL's `p` to `y`.
};

struct Punch {
  char digit = 'x';  ///< That is: none.
  bool negative = false;
};

Punch punch_of(std::string_view character, const Zones& zones);

/// As `read_value`.
Value read_overpunched(const Reading& reading, const Zones& zones, std::string_view text, std::string* why = nullptr);

/// Spells a column plainly, for the kernels, and gives the text that `spans` then lie in. What is no such number stays
/// unreadable. A sign is looked up in `punches` by the byte at its place in `signs`.
const char* spell_plainly(Overpunch side, const std::array<Punch, 256>& punches, const char* text, const char* signs,
                          std::span<Span> spans, Arena& arena);

}  // namespace rowcall::detail
