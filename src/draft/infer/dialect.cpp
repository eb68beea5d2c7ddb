#include "draft/infer/dialect.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include <rowcall/frame/delimited.hpp>

#include "draft/infer/words.hpp"
#include "input/boundary.hpp"

namespace rowcall::detail::infer {
namespace {

/// Of two that divide a file equally well, the earlier is less likely to stand in a value.
constexpr std::string_view delimiters = "\x01\x1F\t|;,~^: ";

/// How a dialect divides the sample.
struct Division {
  Dialect dialect;
  std::size_t rows = 0;
  std::size_t divided = 0;  ///< Rows of two cells or more.
  std::size_t reach = 0;    ///< From the first such row to the last.
  std::size_t width = 0;    ///< The commonest of theirs.
  std::size_t regular = 0;  ///< Rows of that width.
  std::size_t faults = 0;
  std::size_t quoted = 0;  ///< Rows with a cell in quotes.
  std::size_t gapped = 0;  ///< Rows with padding inside a cell.

  double score() const { return static_cast<double>(divided + regular) / static_cast<double>(rows); }
};

/// Calls `visit(frames, frame, is_faulty)` for each row that is neither blank nor the border of a drawn table.
template <class Visit>
void for_each_row(std::string_view text, const Dialect& dialect, Visit visit) {
  DelimitedFrames frames;
  frame_delimited(PaddedText{text}.view(), Ending::file, dialect, frames);
  auto fault = frames.faults.begin();
  for (std::uint32_t index = 0; index < frames.list.size(); ++index) {
    const bool faulty = fault != frames.faults.end() && fault->frame == index;
    if (faulty) ++fault;
    const Frame& frame = frames.list[index];
    const std::string_view line = frame.span().in(text.data());
    if (!is_blank_line(line, dialect.delimiter) && !(dialect.delimiter == "|" && is_rule(line)))
      visit(frames, frame, faulty);
  }
}

Division divide(std::string_view text, const Dialect& dialect) {
  Division division{dialect};
  std::map<std::size_t, std::size_t> widths;
  std::size_t first_divided = 0;
  for_each_row(text, dialect, [&](const DelimitedFrames& frames, const Frame& frame, bool faulty) {
    ++division.rows;
    division.faults += faulty ? 1 : 0;
    if (faulty || frame.count < 2) return;
    if (division.divided++ == 0) first_divided = division.rows;
    division.reach = division.rows - first_divided + 1;
    ++widths[frame.count];
    bool quoted = false;
    bool gapped = false;
    for (std::uint32_t index = 0; index < frame.count; ++index) {
      const std::string_view cell = chars::trim_blanks(frames.field(frame, index).in(text.data()));
      quoted |= !cell.empty() && cell.front() == dialect.quote;
      gapped = gapped || has_inner_gap(cell);
    }
    division.quoted += quoted ? 1 : 0;
    division.gapped += gapped && !quoted ? 1 : 0;
  });
  if (!widths.empty()) std::tie(division.width, division.regular) = commonest(widths);
  return division;
}

Division with_best_quoting(std::string_view text, const std::string& delimiter) {
  Division best = divide(text, {.delimiter = delimiter});
  if (best.faults > 0 && contains(text, "\\\"")) {
    const Division escaped = divide(text, {.delimiter = delimiter, .escape = '\\'});
    if (escaped.faults < best.faults) best = escaped;
  }
  if (best.quoted == 0 && contains(text, "'")) {
    const Division single = divide(text, {.delimiter = delimiter, .quote = '\''});
    if (single.faults == 0 && single.quoted * 2 >= single.rows) return single;
  }
  if (best.faults > best.quoted) {
    const Division bare = divide(text, {.delimiter = delimiter, .quote = std::nullopt});
    if (bare.regular >= best.regular + best.faults) return bare;
  }
  return best;
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; at += part.size()) ++count;
  return count;
}

/// The longest run of marks, such as `~|~`, that `mark` never stands outside of.
std::string widened(std::string_view text, char mark) {
  constexpr std::string_view joiners = "|~^:#@!*$%&;";
  constexpr std::size_t longest = 4;
  std::string best(1, mark);
  if (mark == ';' || !contains(joiners, best)) return best;
  const std::size_t first = text.find(mark);
  const std::size_t marks = occurrences(text, best);
  for (std::size_t from = first - std::min(first, longest - 1); from <= first; ++from) {
    for (std::size_t size = first - from + 1; size <= longest; ++size) {
      const std::string_view run = text.substr(from, size);
      if (run.size() <= best.size() || run.find_first_not_of(joiners) != std::string_view::npos) continue;
      if (occurrences(text, run) * occurrences(run, {&mark, 1}) * 100 >= marks * 99) best = run;
    }
  }
  return best;
}

/// Blanks and colons stand in too many values to be believed on their count alone.
bool has_figures_apart(std::string_view text, const Division& division) {
  const std::vector<Row> rows = rows_of(text, division.dialect);
  if (rows.size() < 3 || division.regular * 10 < division.rows * 9 || contains(text, "  ")) return false;
  const Row& row = rows[rows.size() / 2];
  if (division.dialect.delimiter != " ") {
    const auto two_digits = [](const std::string& cell) { return chars::leading_digits(cell) == 2; };
    return row.width() >= 3 && !std::ranges::all_of(std::span{row.cells}.subspan(1), two_digits);
  }
  const bool aligned = std::ranges::all_of(std::span{rows}.subspan(1),
                                           [&](const Row& other) { return other.text.size() == row.text.size(); });
  const bool named = !has_digit(rows.front().text);
  return (named || !aligned) && std::ranges::any_of(row.cells, is_figure) &&
         (!is_figure(row.text) || (!aligned && row.width() >= 3));
}

bool is_believable(std::string_view text, const Division& division) {
  if (division.divided == 0 || division.divided * 5 < division.reach * 4) return false;
  const bool ends_the_file = division.divided >= 2 && division.regular == division.divided;
  if (division.divided * (ends_the_file ? 4 : 2) < division.rows) return false;
  const char mark = division.dialect.delimiter.front();
  if (mark == ' ' || division.dialect.delimiter == ":") return has_figures_apart(text, division);
  // A fixed-width file may have a comma in each name or amount.
  return mark == '\t' || mark == '|' || division.width > 4 || division.gapped * 2 <= division.divided;
}

}  // namespace

std::optional<Dialect> choose_dialect(std::string_view text) {
  std::optional<Division> best;
  for (const char mark : delimiters) {
    if (text.find(mark) == std::string_view::npos || (best && (mark == ':' || mark == ' '))) continue;
    const Division division = with_best_quoting(text, widened(text, mark));
    if (!is_believable(text, division)) continue;
    if (!best || division.score() > best->score() ||
        (division.score() == best->score() && division.width > 2 * best->width)) {
      best = division;
    }
  }
  return best ? std::optional{best->dialect} : std::nullopt;
}

std::vector<Row> rows_of(std::string_view text, const Dialect& dialect) {
  std::vector<Row> rows;
  for_each_row(text, dialect, [&](const DelimitedFrames& frames, const Frame& frame, bool faulty) {
    Row& row = rows.emplace_back(Row{frame.span().in(text.data()), {}, faulty});
    if (faulty) row.cells.emplace_back(row.text);
    for (std::uint32_t index = 0; index < frame.count && !faulty; ++index) {
      row.cells.emplace_back(chars::trim_spaces(unquote(frames.field(frame, index).in(text.data()), dialect)));
    }
  });
  return rows;
}

}  // namespace rowcall::detail::infer
