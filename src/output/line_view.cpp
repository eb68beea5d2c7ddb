#include "output/line_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <rowcall/frame/row.hpp>

#include "output/messages.hpp"

namespace rowcall::detail {

namespace {

constexpr std::size_t narrowest_panel = 20;
constexpr std::size_t widest_panel = 100;
constexpr std::size_t longest_drawn_line = 4096;  // In bytes. The list of fields still has the rest.
constexpr std::size_t most_drawn_lines = 60;
constexpr std::size_t widest_raw_text = 40;

using Outcome = Inspection::Outcome;

/// One glyph of a line.
struct Tile {
  Glyph glyph;
  std::uint32_t position;  ///< From 1.
  std::uint32_t units;     ///< More than one where positions are bytes.
  const InspectedField* field = nullptr;
};

std::vector<Tile> tiles_of(const Inspection& inspection, Span line) {
  const std::string_view text = line.in(inspection.text.data());
  std::vector<Glyph> glyphs = glyphs_of(text);
  // Which field each byte is in; where fields overlap, the first.
  std::vector<const InspectedField*> fields(line.size(), nullptr);
  for (const InspectedField& field : inspection.fields) {
    const Span span = field.span.value_or(Span{});
    for (std::size_t at = std::max(span.begin, line.begin); at < std::min(span.end, line.end); ++at) {
      if (fields[at - line.begin] == nullptr) fields[at - line.begin] = &field;
    }
  }
  std::vector<Tile> tiles;
  for (std::size_t index = 0; index < glyphs.size() && glyphs[index].offset < longest_drawn_line; ++index) {
    Glyph& glyph = glyphs[index];
    const std::size_t begin = line.begin + glyph.offset;
    const std::size_t end = index + 1 < glyphs.size() ? line.begin + glyphs[index + 1].offset : line.end;
    // A combining mark takes a position, so it needs a column: it is drawn on a dotted circle.
    if (glyph.width == 0) glyph = {std::string("\u25CC").append(glyph.text), 1, glyph.offset};
    const std::vector<std::uint32_t>& positions = inspection.positions;
    tiles.push_back({std::move(glyph), positions[begin] - positions[line.begin] + 1, positions[end] - positions[begin],
                     fields[begin - line.begin]});
  }
  return tiles;
}

struct Ruler {
  std::string numbers;
  std::string ticks;
};

/// Each number starts over its own tick.
Ruler ruler_of(std::span<const Tile> tiles) {
  Ruler ruler;
  for (const Tile& tile : tiles) {
    const auto reaches = [&](std::uint32_t step) {
      return (tile.position + step - 1) / step * step < tile.position + tile.units;
    };
    const bool numbered = reaches(10) || &tile == tiles.data();
    if (numbered && (ruler.ticks.empty() || ruler.numbers.size() < ruler.ticks.size())) {
      ruler.numbers.resize(ruler.ticks.size(), ' ');
      ruler.numbers += std::to_string(tile.position);
    }
    ruler.ticks += numbered ? '|' : reaches(5) ? ':' : '.';
    ruler.ticks.append(tile.glyph.width - 1, ' ');
  }
  return ruler;
}

/// Such as `[payee-----]`. A side on which the field goes on in another panel is left open.
std::string bracket(const InspectedField& field, std::size_t width, bool starts, bool ends) {
  if (width == 1) return starts && ends ? "^" : starts ? "[" : ends ? "]" : "-";
  const std::string_view whole = field.name;
  std::string name;
  for (const Glyph& glyph :
       glyphs_of(whole.substr(whole.rfind("].") == std::string_view::npos ? 0 : whole.rfind("].") + 2))) {
    if (screen_width(name) + glyph.width > width - 2) break;
    name += glyph.text;
  }
  return fmt::format("{}{}{}{}", starts ? '[' : '-', name, std::string(width - 2 - screen_width(name), '-'),
                     ends ? ']' : '-');
}

/// The tiles [first, last) of a line, with their fields marked below.
std::string draw_panel(std::span<const Tile> tiles, std::size_t first, std::size_t last, std::string_view number,
                       bool with_ruler, const Screen& screen) {
  std::string text;
  std::string marks;
  std::size_t blanks = 0;
  for (std::size_t begin = first, end = first; begin < last; begin = end) {
    const InspectedField* const field = tiles[begin].field;
    std::string run;
    for (; end < last && tiles[end].field == field; ++end) run += tiles[end].glyph.text;
    text += screen.paint(field != nullptr && field->faulty ? Ink::red : Ink::plain, run);
    if (field == nullptr) {
      blanks += screen_width(run);
      continue;
    }
    const bool starts = begin == 0 || tiles[begin - 1].field != field;
    const bool ends = end == tiles.size() || tiles[end].field != field;
    marks.append(std::exchange(blanks, 0), ' ');
    marks += screen.paint(field->faulty ? Ink::red : Ink::cyan, bracket(*field, screen_width(run), starts, ends));
  }
  const auto row = [&](std::string_view label, std::string_view content) {
    return fmt::format("{}{}{}\n", screen.paint(Ink::faint, fmt::format("{:>{}} |", label, number.size())),
                       content.empty() ? "" : " ", content);
  };
  std::string drawing;
  if (with_ruler && first != last) {
    const Ruler ruler = ruler_of(tiles.subspan(first, last - first));
    drawing = row("", screen.paint(Ink::faint, ruler.numbers)) + row("", screen.paint(Ink::faint, ruler.ticks));
  }
  return drawing + row(number, text) + (marks.empty() ? "" : row("", marks));
}

std::string draw_line(std::span<const Tile> tiles, std::string_view number, bool with_ruler, const Screen& screen) {
  constexpr std::size_t margins = 8;  // The bar, and the ruler's last number.
  const std::size_t columns =
      std::clamp(screen.columns - std::min(screen.columns, number.size() + margins), narrowest_panel, widest_panel) /
      10 * 10;
  std::string drawing;
  std::size_t first = 0;
  do {
    std::size_t last = first;
    for (std::size_t used = 0; last < tiles.size() && (used += tiles[last].glyph.width) <= columns;) ++last;
    drawing += draw_panel(tiles, first, last, number, with_ruler, screen);
    first = last;
  } while (first < tiles.size());
  return drawing;
}

std::string draw_lines(const Inspection& inspection, std::uint64_t asked, const Screen& screen) {
  const std::string_view text = inspection.text;
  const std::size_t digits = std::max<std::size_t>(5, std::to_string(inspection.last_line).size());
  // Where records have no line ends, or a record's lines were joined, the text is all one.
  const bool one_piece = count_line_ends(text, {0, static_cast<std::uint32_t>(text.size())}) !=
                         inspection.last_line - inspection.first_line;
  std::string drawing;
  bool partial = false;
  std::uint32_t begin = 0;
  for (std::uint64_t line = inspection.first_line;; ++line) {
    const Span span{begin, one_piece ? static_cast<std::uint32_t>(text.size()) : find_line_end(text, begin)};
    const bool near = one_piece || std::max(line, asked) - std::min(line, asked) <= most_drawn_lines / 2;
    if (near) {
      drawing += draw_line(tiles_of(inspection, span), fmt::format("{:>{}}", line, digits), one_piece || line == asked,
                           screen);
    }
    partial |= !near || span.size() > longest_drawn_line;
    if (span.end == text.size()) break;
    begin = after_line_end(text, span.end, Ending::file);
  }
  return partial ? drawing + fmt::format("{:>{}} | (the rest of the record is not drawn)\n", "", digits) : drawing;
}

std::string draw_fields(const Inspection& inspection, const Screen& screen) {
  std::vector<std::vector<GridCell>> rows{
      {{"field", Ink::bold}, {"place", Ink::bold}, {"text", Ink::bold}, {"value", Ink::bold}}};
  for (const InspectedField& field : inspection.fields) {
    const std::string raw =
        !field.bytes.empty() ? field.bytes
        : field.span ? fmt::format("\"{}\"", visible_start(field.span->in(inspection.text.data()), widest_raw_text))
                     : "";
    const Ink ink = field.faulty ? Ink::red : field.name.empty() ? Ink::faint : Ink::plain;
    rows.push_back({{visible(field.name), ink}, {visible(field.place)}, {raw}, {visible(field.reading), ink}});
  }
  if (inspection.cut_as.empty()) {
    for (std::vector<GridCell>& row : rows) row = {row[1], row[2]};
  }
  return draw_grid(rows, screen);
}

std::string draw_mismatches(const Inspection& inspection, const Screen& screen) {
  std::vector<std::vector<GridCell>> rows;
  rows.reserve(inspection.mismatches.size());
  for (const Mismatch& mismatch : inspection.mismatches)
    rows.push_back({{fmt::format("not {}:", visible(mismatch.record)), Ink::bold}, {visible(mismatch.why)}});
  return draw_grid(rows, screen);
}

std::string heading_of(const Inspection& inspection, const Screen& screen) {
  std::string text = visible(inspection.kind);
  switch (inspection.outcome) {
    case Outcome::kept: text.append(", ").append(screen.paint(Ink::green, "kept")); break;
    case Outcome::skipped: text.append(", ").append(screen.paint(Ink::yellow, "skipped")); break;
    case Outcome::rejected:
    case Outcome::unknown: text.append(", ").append(screen.paint(Ink::red, "rejected")); break;
    case Outcome::no_record: break;
  }
  if (inspection.last_line != inspection.first_line)
    text += fmt::format(" (lines {} to {})", inspection.first_line, inspection.last_line);
  if (inspection.unended) text += " (the file has no line ends, so it is cut by length)";
  if (!inspection.cut_as.empty() && inspection.cut_as != inspection.kind)
    text += fmt::format("; cut here as {}", visible(inspection.cut_as));
  return text;
}

}  // namespace

std::string draw_inspection(const Inspection& inspection, std::uint64_t line, std::string_view file,
                            const Screen& screen) {
  std::string text = fmt::format("{} {}\n{}", screen.paint(Ink::bold, fmt::format("{}:{}:", visible(file), line)),
                                 heading_of(inspection, screen), draw_lines(inspection, line, screen));
  if (!inspection.fields.empty()) text.append("\n").append(draw_fields(inspection, screen));
  if (!inspection.mismatches.empty()) text.append("\n").append(draw_mismatches(inspection, screen));
  if (!inspection.problems.empty()) text += '\n';
  for (Problem problem : inspection.problems) {
    if (problem.column == 0 || !problem.field.empty()) problem.excerpt = {};  // The place is marked above.
    text += render(problem, file, screen) + '\n';
  }
  if (inspection.outcome == Outcome::unknown && inspection.cut_as.empty())
    text += "Add --record NAME to cut it as that record type.\n";
  return text;
}

}  // namespace rowcall::detail
