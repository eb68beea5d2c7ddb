#include "engine/cutting.hpp"

#include <algorithm>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine/sliding.hpp"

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

void start_table(Block& block, Table& table, std::size_t type, Indexes frames, bool silent) {
  table.record = &block.plan->records[type];
  table.type = type;
  table.frames = frames;
  table.silent = silent;
  table.owner = nullptr;
  table.regular = table.all_kept = true;
  table.reach = 0;
  table.positions.clear();
  table.slides = nullptr;
  table.extents = nullptr;
  table.unplaced.clear();
  table.broken.clear();
  table.garbled.clear();
  table.findings.clear();
  table.unlinked = {};
  table.bounds_of = nullptr;
  table.keys = table.values = {};
  table.columns = frames.empty() ? nullptr : block.arena.filled(table.record->fields.size(), Column{});
  table.fates = block.arena.filled(frames.size(), Fate::kept);
}

/// Could a value in one of the record's groups be cut short, or split a character?
bool may_cut_group_values(const Block& block, const Table& table) {
  if (!block.ascii && block.setup.unit != Unit::character) return true;
  if (block.plan->binary && !block.setup.encoding->decodes_any_bytes()) return true;
  if (table.record->ragged || table.record->length) return false;
  for (std::size_t row = 0; row < table.size() && !block.wide_positions; ++row) {
    if (table.extents[row] > table.limits[row] - table.origins[row]) return true;
  }
  return block.wide_positions;
}

/// Before any field is read, as a fault of shape outranks one of value.
void check_fixed_groups(Block& block, Table& record, Table& owner) {
  for (std::size_t field = 0; field < owner.record->fields.size(); ++field) {
    std::vector<Instance> placed;
    std::ranges::copy_if(owner.slide(field).instances, std::back_inserter(placed),
                         [&](const Instance& instance) { return owner.is_placed(instance.owner_row); });
    if (placed.empty()) continue;
    Table group;
    // Placing may read the record's fields, which must not find their faults yet.
    Column* const columns = std::exchange(record.columns, block.arena.filled(record.record->fields.size(), Column{}));
    record.silent = true;
    open_group(block, group, owner, field, placed);
    record.silent = group.silent = false;
    record.columns = columns;
    check_fixed(block, group);
    check_fixed_groups(block, record, group);
  }
}

void check_shape(Block& block, Table& table) {
  for (Unplaced& unplaced : table.unplaced) {
    if (unplaced.why.code != Code::value) table.reject_broken(unplaced.row, unplaced.why);
  }
  if (block.format() == Format::delimited) check_delimited(block, table);
  if (block.format() != Format::fixed) return;
  check_fixed(block, table);
  if (table.record->slides && may_cut_group_values(block, table)) check_fixed_groups(block, table, table);
}

bool slides_by(const RecordPlan& record, std::size_t field) {
  return record.slides &&
         std::any_of(record.fields.begin(), record.fields.begin() + static_cast<std::ptrdiff_t>(field) + 1,
                     [](const Field& before) { return before.when || before.group; });
}

Span* cut_as_if_present(Block& block, Table& table, std::size_t field) {
  const Field& plan = table.record->fields[field];
  if (table.record->pattern || block.format() == Format::keyvalue) {
    return block.arena.clone(table.matrix + (table.record->pattern ? plan.start : field) * table.size(), table.size());
  }
  if (block.format() == Format::fixed)
    return cut_fixed(block, table, plan.start, plan.width, table.slide(field).shifts);
  return cut_delimited(block, table, field);
}

}  // namespace

void open_table(Block& block, Table& table, std::size_t type, Indexes frames, bool silent) {
  start_table(block, table, type, frames, silent);
  if (frames.empty()) return;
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
  if (table.silent) return;
  if (table.record->slides) place_fields(block, table);
  check_shape(block, table);
}

void open_group(Block& block, Table& table, Table& owner, std::size_t field, std::span<const Instance> instances) {
  const auto of_each = [&]<class Get>(Get get) {
    auto* const cells = block.arena.allocate<std::invoke_result_t<Get, const Instance&>>(instances.size());
    std::ranges::transform(instances, cells, get);
    return cells;
  };
  const auto of_owner = [&](const std::uint32_t* cells) {
    return of_each([cells](const Instance& instance) { return cells[instance.owner_row]; });
  };
  start_table(block, table, *owner.record->fields[field].group, {of_owner(owner.frames.data()), instances.size()},
              owner.silent);
  table.owner = &owner;
  table.instances = instances.data();
  table.regular = false;
  if (instances.empty()) return;
  for (std::uint32_t row = 0; !owner.garbled.empty() && row < instances.size(); ++row) {
    if (std::ranges::binary_search(owner.garbled, instances[row].owner_row)) table.garbled.push_back(row);
  }
  if (block.format() == Format::keyvalue) {
    table.matrix = of_each([&](const Instance& pair) { return SetFrames::value(block.frame(pair.base)); });
    return;
  }
  if (block.format() == Format::fixed) {
    table.origins = of_owner(owner.origins);
    table.limits = of_owner(owner.limits);
  }
  place_fields(block, table);
}

const std::uint32_t* record_sizes(Block& block, Table& table, bool trimmed) {
  if (block.format() == Format::fixed) return fixed_sizes(block, table, trimmed);
  auto* const sizes = block.arena.allocate<std::uint32_t>(table.size());
  std::ranges::transform(table.frames, sizes, [&](std::uint32_t frame) { return block.frame(frame).count; });
  return sizes;
}

Span* cut_field(Block& block, Table& table, std::size_t field) {
  if (table.slides == nullptr && slides_by(*table.record, field)) place_fields(block, table);
  Span* const spans = cut_as_if_present(block, table, field);
  const std::uint8_t* const present = table.slide(field).present;
  for (std::size_t row = 0; present != nullptr && row < table.size(); ++row) {
    spans[row].end = present[row] != 0 ? spans[row].end : spans[row].begin;
  }
  return spans;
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
