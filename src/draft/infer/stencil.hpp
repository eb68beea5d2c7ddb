// Which kinds of character some fixed-width lines have at each position.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/layout_spec.hpp>

namespace rowcall::detail::infer {

/// A set of kinds of character, one bit for each.
using Kinds = unsigned;
inline constexpr Kinds blanks = 1;
inline constexpr Kinds digits = 2;
inline constexpr Kinds letters = 4;
inline constexpr Kinds signs = 8;
inline constexpr Kinds points = 16;
inline constexpr Kinds marks = 32;
inline constexpr Kinds anything = 63;
inline constexpr Kinds filled = anything & ~blanks;
inline constexpr Kinds numerals = digits | signs | points;

Kinds kind_of(char c);

/// The text with one byte for each position. `room` holds it if it has to change.
std::string_view by_position(std::string_view text, Positions positions, std::string& room);

class Stencil {
 public:
  /// Positions past this are not looked at.
  static constexpr std::size_t most_positions = 16384;

  /// `line` has one byte for each position.
  void add(std::string_view line);

  std::uint64_t lines() const { return lines_; }
  /// Of the longest line, as far as it is looked at.
  std::size_t width() const { return places_.empty() ? 0 : places_.size() - 1; }

  /// The lines with one of these kinds at a position. Past its end a line is blank, and so it is before its start.
  std::uint64_t count(std::size_t at, Kinds kinds) const { return count(at, anything, kinds); }
  /// Those of them that have one of `before` just before it.
  std::uint64_t count(std::size_t at, Kinds before, Kinds kinds) const;
  bool has_only(std::size_t at, Kinds kinds) const { return count(at, anything & ~kinds) == 0; }

  /// The lines in which text starts here after two blanks or more.
  std::uint64_t padded_starts(std::size_t at) const { return at < width() ? places_[at].padded_starts : 0; }
  /// Those in which a number starts here with a needless zero.
  std::uint64_t zero_starts(std::size_t at) const { return at < width() ? places_[at].zero_starts : 0; }
  /// How many different characters, blanks aside, stand here; roughly, if they are many.
  int variety(std::size_t at) const;
  bool is_always_zero(std::size_t at) const;

 private:
  static constexpr std::size_t kind_count = 6;

  struct Place {
    std::array<std::array<std::uint64_t, kind_count>, kind_count> pairs{};
    std::uint64_t padded_starts = 0;
    std::uint64_t zero_starts = 0;
    std::uint64_t seen = 0;  ///< A bit for each character, modulo 64.
  };

  std::uint64_t lines_ = 0;
  std::vector<Place> places_;
};

}  // namespace rowcall::detail::infer
