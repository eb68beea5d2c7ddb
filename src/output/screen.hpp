// Text as a terminal shows it: how wide it is, and in what colour. A file's own bytes never steer the terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rowcall::detail {

enum class Ink : std::uint8_t { plain, bold, faint, red, yellow, green, cyan };

/// Where text will be shown. The default suits a file or a pipe.
struct Screen {
  bool colour = false;
  std::size_t columns = SIZE_MAX;

  std::string paint(Ink ink, std::string_view text) const;
};

/// One character, or the escape that stands for it.
struct Glyph {
  std::string text;
  std::size_t width = 0;   ///< In columns. A combining mark has none.
  std::size_t offset = 0;  ///< Of its first byte.
};

std::vector<Glyph> glyphs_of(std::string_view text);

/// The text with control characters and bytes that are not UTF-8 written as escapes.
std::string visible(std::string_view text);

/// The columns that `visible(text)` takes.
std::size_t screen_width(std::string_view text);

/// As `visible`, in at most `columns`: `...` stands for the end, or the start, that does not fit.
std::string visible_start(std::string_view text, std::size_t columns);
std::string visible_end(std::string_view text, std::size_t columns);

struct GridCell {
  std::string text;  ///< Already `visible`.
  Ink ink = Ink::plain;
  bool to_right = false;
};

/// Rows of equal length, in aligned columns and indented. Each line ends in a line end, with no blanks before it.
std::string draw_grid(const std::vector<std::vector<GridCell>>& rows, const Screen& screen);

/// As `draw_grid`, but the columns that do not fit the screen go on in another grid below.
std::string draw_wrapped_grid(const std::vector<std::vector<GridCell>>& rows, const Screen& screen);

}  // namespace rowcall::detail
