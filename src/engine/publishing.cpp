#include "engine/publishing.hpp"

#include <algorithm>

#include "engine/binary_text.hpp"
#include "engine/formulas.hpp"
#include "engine/groups.hpp"
#include "engine/show.hpp"
#include "value/text.hpp"

namespace rowcall::detail {
namespace {

void count_fates(const Table& table, RecordCounts& counts) {
  counts.read = table.size();
  if (!table.record->table) {
    counts.skipped = counts.read;
  } else if (!table.all_kept) {
    counts.skipped = static_cast<std::uint64_t>(std::count(table.fates, table.fates + table.size(), Fate::skipped));
    counts.rejected = static_cast<std::uint64_t>(std::ranges::count(table.findings, true, &Finding::rejects));
  }
  counts.kept = counts.read - counts.skipped - counts.rejected;
}

Column parent_lines(Block& block, Table& table, std::size_t scope) {
  const Indexes bounds = row_bounds(block, block.segments[scope], table);
  auto* const lines = block.arena.allocate<std::int64_t>(table.size());  // Last, so that its slack may be written.
  for (std::size_t segment = 0; segment + 1 < bounds.size(); ++segment) {
    if (bounds[segment] == bounds[segment + 1]) continue;
    const std::uint64_t line =
        segment == 0 ? block.context.parents[scope].line : block.line_of(block.segments[scope][segment].begin);
    // In whole groups, which may reach into the next segment's rows before those are written, or into the slack.
    for (std::size_t row = bounds[segment]; row < bounds[segment + 1]; row += 8)
      std::fill_n(lines + row, 8, static_cast<std::int64_t>(line));
  }
  return {{Type::integer}, table.size(), block.arena.filled(table.size(), State::valid), lines, nullptr};
}

Indexes kept_rows(Block& block, const Table& table) {
  auto* const rows = block.arena.allocate<std::uint32_t>(table.size());
  std::size_t count = 0;
  const std::span fates{table.fates, table.size()};
#pragma GCC unroll 4
  for (std::uint32_t row = 0; row < fates.size(); ++row) {
    rows[count] = row;
    count += fates[row] == Fate::kept ? 1 : 0;
  }
  return {rows, count};
}

void gather_columns(Block& block, Table& table, Rows& rows) {
  const RecordPlan& record = *table.record;
  derive_fields(block, table, Phase::deferred);
  const std::span columns{block.arena.allocate<Column>(rows.schema->columns.size()), rows.schema->columns.size()};
  auto next = columns.begin();
  for (std::size_t index = 0; index < record.fields.size(); ++index) {
    if (record.fields[index].output) *next++ = table.columns[index];
  }
  if (record.has_children || record.repeat) *next++ = line_numbers(block, table);
  if (record.repeat && table.owner->owner != nullptr)
    *next++ = owners_column(block, table, repeat_indexes(block, *table.owner));
  if (record.repeat) *next++ = repeat_indexes(block, table);
  if (record.parent_scope) *next++ = parent_lines(block, table, *record.parent_scope);
  if (rows.size != table.size()) {
    const Indexes kept = kept_rows(block, table);
    for (Column& column : columns) column = take(column, kept, block.arena);
  }
  rows.columns = columns;
}

void list_findings(Block& block) {
  block.found.clear();
  for (const Finding& finding : block.findings) block.found.push_back(&finding);
  for (const Table& table : block.tables) {
    for (const Finding& finding : table.findings) block.found.push_back(&finding);
  }
  std::ranges::stable_sort(block.found, {}, [](const Finding* finding) { return finding->frame; });
}

void list_rejects(Block& block) {
  for (const Finding* finding : block.found) {
    if (!finding->rejects) continue;
    const Span span = block.physical_span(block.frame(finding->frame));
    const std::size_t source_offset = source_place(block, span.begin);
    std::string_view raw = span.in(block.physical.data());
    if (block.plan->binary) {
      raw = block.arena.copy(spelled_out(block, span));
    } else if ((!block.damage.empty() || block.setup.joins) && !is_utf8(raw))
      raw = block.arena.copy(shown_text(block, span));
    block.rejects.push_back({block.line_of(finding->frame), block.chunk.offset + source_offset,
                             block.record_name(block.kinds[finding->frame]), finding->field, finding->code,
                             finding->message, raw});
  }
}

class OrderLister {
 public:
  explicit OrderLister(Block& block)
      : block_(block), wants_(block.setup.wants), rows_seen_(block.arena.filled(block.tables.size(), 0U)) {}

  void run() {
    for (const Run* run = block_.runs.data(); run != &block_.runs.back(); ++run) {
      const std::uint32_t size = run[1].begin - run->begin;
      if (run->kind == kinds::unknown && wants_.rejects) add(Stretch::rejects, size);
      if (!kinds::is_record(run->kind) || !block_.tables[run->kind].record->table) continue;
      const Table& table = block_.tables[run->kind];
      if (!table.record->slides) add_rows(table, size);
      for (std::uint32_t frame = run->begin; table.record->slides && frame < run[1].begin; ++frame)
        add_with_groups(table, frame);
    }
  }

 private:
  void add(std::uint32_t table, std::uint32_t size) {
    std::vector<Stretch>& order = block_.order;
    if (order.empty() || order.back().table != table) order.push_back({table, 0});
    order.back().size += size;
  }

  void add_rows(const Table& table, std::uint32_t size) {
    const auto index = static_cast<std::uint32_t>(*table.record->table);
    if (table.all_kept && wants_.rows && size != 0) add(index, size);
    for (const Fate fate : std::span{table.fates + rows_seen_[table.type], table.all_kept ? 0 : size}) {
      if (fate == Fate::kept && wants_.rows) add(index, 1);
      if (fate == Fate::rejected && wants_.rejects) add(Stretch::rejects, 1);
    }
    rows_seen_[table.type] += size;
  }

  void add_with_groups(const Table& table, std::uint32_t frame) {
    const std::uint32_t seen = rows_seen_[table.type];
    add_rows(table, static_cast<std::uint32_t>(first_from(table.frames, seen, frame + 1)) - seen);
    for_each_group(block_, table, [&](const Table& group) { add_with_groups(group, frame); });
  }

  Block& block_;
  const Wants& wants_;
  std::uint32_t* rows_seen_;
};

}  // namespace

void publish(Block& block, std::size_t thread) {
  const Wants& wants = block.setup.wants;
  block.counts.clear();
  block.kept.clear();
  block.rejects.clear();
  block.order.clear();
  for (Table& table : block.tables) {
    RecordCounts& counts = block.counts.emplace_back();
    count_fates(table, counts);
    if (!table.record->table) continue;
    Rows& rows = block.kept.emplace_back();
    rows.schema = &block.plan->tables[*table.record->table];
    rows.size = wants.rows ? counts.kept : 0;
    if (rows.size != 0) gather_columns(block, table, rows);
  }
  list_findings(block);
  if (wants.rejects) list_rejects(block);
  if (wants.order) OrderLister(block).run();
  block.batch = {block.kept, block.rejects, block.order, nullptr, &block};
  if (wants.packer != nullptr) wants.packer->pack(block.batch, block.parcel, thread);
  block.batch.parcel = block.parcel.get();
}

}  // namespace rowcall::detail
