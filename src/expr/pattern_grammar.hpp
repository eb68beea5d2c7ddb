// A pattern's source, cut into its pieces.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rowcall::expr {

struct PatternPiece {
  enum class Kind : std::uint8_t { literal, blanks, star, capture };
  Kind kind = Kind::literal;
  std::string text{};  ///< A literal without its escapes, or a capture's name.
  std::string type{};  ///< What follows a capture's colon.
};

/// Neighbouring literals are one piece, as are stars. Throws `SourceError`.
std::vector<PatternPiece> parse_pattern(std::string_view source);

}  // namespace rowcall::expr
