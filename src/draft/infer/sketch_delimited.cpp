// Delimited files: one table, or several kinds of row that their first cell tells apart.
#include <algorithm>
#include <cstddef>
#include <map>
#include <utility>

#include "draft/infer/cells.hpp"
#include "draft/infer/sketch_table.hpp"
#include "draft/infer/words.hpp"

namespace rowcall::detail::infer {
namespace {

struct Tagged {
  std::string_view tag;
  Cells cells;
};

bool has_tag(const Row& row) {
  constexpr std::size_t longest_tag = 12;
  const std::string& tag = row.cells.front();
  return !tag.empty() && tag.size() <= longest_tag &&
         std::ranges::all_of(tag, [](char c) { return is_letter_or_digit(c) || c == '_'; });
}

bool differ(const Cells& one, const Cells& other) {
  if (one.usual_width() != other.usual_width()) return true;
  if (std::max(one.rows(), other.rows()) < 2) return false;
  for (std::size_t column = 1; column < one.usual_width(); ++column) {
    const auto [low, high] = std::minmax({one.kind(column), other.kind(column)});
    if (low == Cells::Kind::figure && high == Cells::Kind::text) return true;
  }
  return false;
}

/// Is the first row of the usual width a header, or is there a wider one that is?
bool has_header(std::span<const Row> rows) {
  const Cells all = cells_of(rows);
  const auto first = std::ranges::find_if(rows, [&](const Row& row) { return row.width() >= all.usual_width(); });
  const auto same_tag = [&](const Row& row) { return row.cells[0] == first->cells[0] && row.cells != first->cells; };
  const bool only_titles_above = std::all_of(rows.begin(), first, [](const Row& row) { return row.width() <= 2; });
  return (only_titles_above || first - rows.begin() == 1) && looks_like_names(*first) &&
         std::ranges::none_of(rows, same_tag);
}

/// In the order of their first rows; none if the first cell is only a value.
std::vector<Tagged> tagged_rows(std::span<const Row> rows) {
  std::map<std::string_view, std::size_t> places;
  std::vector<Tagged> kinds;
  std::size_t untagged = 0;
  for (const Row& row : rows) {
    if (!has_tag(row)) {
      ++untagged;
      continue;
    }
    const auto [place, added] = places.emplace(row.cells.front(), kinds.size());
    if (added) kinds.push_back({row.cells.front(), {}});
    if (kinds.size() > most_record_types) return {};
    kinds[place->second].cells.add(row);
  }
  if (kinds.size() < 2 || untagged * 10 > rows.size() || has_header(rows)) return {};
  const Cells& largest =
      std::ranges::max_element(kinds, {}, [](const Tagged& kind) { return kind.cells.rows(); })->cells;
  const auto count_unlike = [&](const Cells& usual) {
    return static_cast<std::size_t>(
        std::ranges::count_if(kinds, [&](const Tagged& kind) { return differ(kind.cells, usual); }));
  };
  // Where no tag comes twice, the first row may be the odd one, and it takes more to tell tags from keys.
  const std::size_t unlike =
      std::min(count_unlike(largest), count_unlike(largest.rows() > 1 ? largest : kinds[kinds.size() / 2].cells));
  const bool numbered = std::ranges::all_of(kinds, is_digits, &Tagged::tag);
  const bool told = largest.rows() > 1 ? unlike * 2 >= kinds.size() - 1
                                       : unlike >= 2 && unlike * 3 >= (kinds.size() - 1) * 2 &&
                                             (numbered || std::ranges::none_of(kinds, is_digits, &Tagged::tag));
  return told ? kinds : std::vector<Tagged>{};
}

/// A mark that closes nearly every row.
std::optional<std::string> terminator_of(std::span<const Row> rows, std::string_view delimiter) {
  for (const std::string_view mark : {"/", ";", "~"}) {
    const auto closed = std::ranges::count_if(rows, [&](const Row& row) { return row.cells.back().ends_with(mark); });
    if (!contains(delimiter, mark) && closed * 3 >= std::ssize(rows) * 2) return std::string{mark};
  }
  return {};
}

bool add_tagged(std::span<const Row> rows, Sketch& sketch) {
  const auto above = static_cast<std::size_t>(std::ranges::find_if(rows, has_tag) - rows.begin());
  const auto below = static_cast<std::size_t>(std::find_if(rows.rbegin(), rows.rend(), has_tag) - rows.rbegin());
  if (above == rows.size() || std::max(above, below) > most_edge_lines) return false;
  const auto data = rows.subspan(above, rows.size() - above - below);
  const std::vector<Tagged> kinds = tagged_rows(data);
  if (kinds.empty() || has_header(rows)) return false;
  sketch.spec.terminator = terminator_of(data, *sketch.spec.delimiter);
  sketch.add_intro(texts_of(rows.first(above)));
  for (const Tagged& kind : kinds) {
    RecordSpec& record = sketch.add_record(kind.tag);
    record.fields.push_back({.is = {std::string{kind.tag}}});
    add_fields(record, kind.cells.widest());
    if (kind.cells.is_ragged()) record.ragged = true;
  }
  sketch.add_footer(texts_of(rows.last(below)));
  return true;
}

bool has_fixed_columns(std::span<const std::string_view> lines) {
  constexpr std::size_t longest_code = 10;
  if (std::ranges::count_if(lines, has_inner_gap) * 4 > std::ssize(lines)) return true;
  const auto data = lines.subspan(1);
  const auto is_value = [](std::string_view line) {
    return decode_datetime(line, {.utc = true}) || (decode_float(line) && !is_digits(line));
  };
  if (data.size() < 2 || std::ranges::all_of(data, is_value)) return false;
  std::map<std::size_t, std::size_t> lengths;
  std::map<std::size_t, std::size_t> first_blanks;
  for (const std::string_view line : data) {
    ++lengths[count_chars(line)];
    ++first_blanks[line.find(' ')];
  }
  const bool has_gutter = first_blanks.size() == 1 && contains(data[0], " ");
  const auto [length, of_that_length] = commonest(lengths);
  if (of_that_length * 3 >= data.size() * 2) return length > longest_code || has_gutter;
  return has_gutter && data.size() >= 10;
}

/// One name, over numbers such as `1,50`.
bool is_column_of_decimals(std::span<const Row> rows) {
  const auto is_number = [](const Row& row) {
    return static_cast<bool>(decode_float(row.text, {.decimal_mark = ','}));
  };
  return rows[0].width() == 1 && looks_like_names(rows[0]) && std::ranges::all_of(rows.subspan(1), is_number);
}

Sketch sketch_for(const Dialect& dialect) {
  Sketch sketch{.spec = {.delimiter = dialect.delimiter, .quote = dialect.quote, .escape = dialect.escape}};
  if (!dialect.quote) {
    sketch.notes.emplace_back(
        R"(quotes stay in the values, as not all of them enclose one; if that is damage, remove "quote")");
  }
  return sketch;
}

}  // namespace

std::optional<Sketch> sketch_delimited(std::string_view text) {
  const std::optional<Dialect> dialect = choose_dialect(text);
  if (!dialect) return {};
  const std::vector<Row> rows = rows_of(text, *dialect);
  if (dialect->delimiter == "," && is_column_of_decimals(rows)) return {};
  Sketch sketch = sketch_for(*dialect);
  for (const std::string_view line : dialect->delimiter == "|" ? lines_of(text) : Lines{}) {
    if (is_rule(line)) sketch.skip_lines_like(line);
  }
  if (!add_tagged(rows, sketch)) add_table(rows, is_line_end(text.back()), sketch);
  return sketch;
}

std::optional<Sketch> sketch_one_column(std::string_view text) {
  Lines lines = lines_of(text);
  std::erase_if(lines, is_blank);
  if (lines.empty() || has_fixed_columns(lines)) return {};
  // Any delimiter will do that stands in no value.
  for (const char* const delimiter : {",", "\t", "|", "\x1F"}) {
    for (const std::optional<char> quote : {std::optional{'"'}, std::optional<char>{}}) {
      const Dialect dialect{.delimiter = delimiter, .quote = quote};
      const std::vector<Row> rows = rows_of(text, dialect);
      const auto is_one_value = [](const Row& row) { return row.width() == 1 && !row.has_faulty_quote; };
      if (rows.empty() || !std::ranges::all_of(rows, is_one_value)) continue;
      Sketch sketch = sketch_for(dialect);
      sketch.notes.emplace_back("no delimiter or fixed columns were found, so each line is one value");
      add_table(rows, is_line_end(text.back()), sketch);
      return sketch;
    }
  }
  return {};
}

}  // namespace rowcall::detail::infer
