// A compiled pattern, and matching it against text.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <rowcall/limits.hpp>

#include "expr/pattern.hpp"

namespace rowcall::expr {

class ByteSet {
 public:
  void add(std::string_view bytes) {
    for (const char byte : bytes) bits_[static_cast<unsigned char>(byte)] = true;
  }
  void add_beyond_ascii() { bits_ |= std::bitset<256>{}.set() << 128U; }
  void add_all() { bits_.set(); }
  void remove(char byte) { bits_[static_cast<unsigned char>(byte)] = false; }
  bool has(char byte) const { return bits_[static_cast<unsigned char>(byte)]; }

 private:
  std::bitset<256> bits_;
};

struct PatternStep {
  enum class Kind : std::uint8_t { literal, blanks, star, text, number, other_type };
  Kind kind = Kind::literal;
  std::u32string folded{};  ///< Of a literal.
  std::size_t capture = 0;
  ByteSet holds{};  ///< What a typed capture can be made of.

  bool is_wild() const { return kind == Kind::star || kind == Kind::text; }
  bool is_typed() const { return kind == Kind::number || kind == Kind::other_type; }
};

/// As `Pattern::match`.
bool match_steps(std::span<const PatternStep> steps, std::span<const Capture> captures, std::string_view text,
                 std::span<Span> found);

}  // namespace rowcall::expr
