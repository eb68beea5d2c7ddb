#include "engine/cutting.hpp"

#include <algorithm>

namespace rowcall::detail {
namespace {

void apply_damage(const Block& block, Table& table) {
  auto row = table.frames.begin();
  for (const Finding& damage : block.damage) {
    row = std::lower_bound(row, table.frames.end(), damage.frame);
    if (row == table.frames.end()) break;
    if (*row != damage.frame || (table.record->pattern && damage.code != Code::encoding)) continue;
    const auto index = static_cast<std::uint32_t>(row - table.frames.begin());
    const bool fields_stand = damage.code == Code::encoding && block.format() != Format::fixed;
    (fields_stand ? table.garbled : table.broken).push_back(index);
    table.reject(index, damage);
  }
}

/// `matrix` has each capture's column.
void open_pattern(Block& block, Table& table) {
  const std::size_t captures = table.record->pattern->captures().size();
  table.matrix = block.arena.allocate<Span>(captures * table.size());
  const std::span found{block.arena.allocate<Span>(captures), captures};
  for (std::size_t row = 0; row < table.size(); ++row) {
    match_line(block, *table.record->pattern, block.frame(table.frames[row]), found);
    for (std::size_t capture = 0; capture < captures; ++capture)
      table.matrix[capture * table.size() + row] = found[capture];
  }
}

}  // namespace

void open_table(Block& block, Table& table, std::size_t type, Indexes frames, bool silent) {
  table.record = &block.plan->records[type];
  table.type = type;
  table.frames = frames;
  table.silent = silent;
  table.regular = table.all_kept = true;
  table.positions.clear();
  table.broken.clear();
  table.garbled.clear();
  table.findings.clear();
  table.unlinked = {};
  table.bounds_of = nullptr;
  table.keys = table.values = {};
  if (frames.empty()) return;
  table.columns = block.arena.filled(table.record->fields.size(), Column{});
  table.fates = block.arena.filled(frames.size(), Fate::kept);
  if (table.record->other_keys) {
    // A set with bad bytes takes its pairs with it, unless it is ignored and so never rejected.
    if (!block.plan->records[table.record->parents[0]].table) apply_damage(block, table);
    return;
  }

  const Setup& setup = block.setup;
  if (type == block.plan->header_record && !(setup.heading && setup.heading->matches)) table.silent = true;
  apply_damage(block, table);
  if (block.format() == Format::fixed) open_fixed(block, table);
  if (block.format() == Format::delimited) open_delimited(block, table);
  if (table.record->pattern) return open_pattern(block, table);
  if (block.format() == Format::keyvalue) open_sets(block, table);
}

Span* cut_field(Block& block, Table& table, std::size_t field) {
  const Field& plan = table.record->fields[field];
  if (table.record->pattern || block.format() == Format::keyvalue) {
    const Span* const column = table.matrix + (table.record->pattern ? plan.start : field) * table.size();
    return block.arena.clone(column, table.size());
  }
  if (block.format() == Format::fixed) return cut_fixed(block, table, plan.start, plan.width);
  return cut_delimited(block, table, field);
}

bool match_line(const Block& block, const expr::Pattern& pattern, const Frame& frame, std::span<Span> found) {
  const auto match = [&](Span span) {
    if (!pattern.match(block.text_of(span), found)) return false;
    for (Span& capture : found) capture = {capture.begin + span.begin, capture.end + span.begin};
    return true;
  };
  if (block.format() != Format::delimited) return match(frame.span());

  // A spreadsheet fills a short line with delimiters, and may put it in quotes.
  const Dialect& dialect = block.setup.dialect;
  std::string_view line = block.text_of(frame.span());
  while (line.ends_with(dialect.delimiter) || (!line.empty() && chars::is_blank(line.back()))) {
    line.remove_suffix(line.ends_with(dialect.delimiter) ? dialect.delimiter.size() : 1);
  }
  const Span span =
      without_padding(block.text.data(), {frame.begin, frame.begin + static_cast<std::uint32_t>(line.size())});
  const bool wrapped = span.size() >= 2 && block.text[span.begin] == dialect.quote &&
                       block.text.find(*dialect.quote, span.begin + 1) == span.end - 1;
  return (wrapped && match({span.begin + 1, span.end - 1})) || match(span);
}

}  // namespace rowcall::detail
