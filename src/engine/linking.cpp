#include "engine/linking.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/formulas.hpp"
#include "engine/groups.hpp"
#include "engine/recall.hpp"
#include "engine/totals.hpp"

namespace rowcall::detail {
namespace {

std::string orphan_message(const Block& block, const Table& table, const Context::Parent& parent) {
  if (parent.standing == Standing::rejected) return fmt::format("its {} was rejected", block.record_name(parent.type));
  std::string names;
  for (const std::size_t type : table.record->parents)
    names += (names.empty() ? "" : " or ") + block.plan->records[type].name;
  if (parent.standing == Standing::damaged)
    return fmt::format("it follows an unknown line, which may be a damaged {}", names);
  return fmt::format("it has no open {} to belong to", names);
}

void follow_parent(const Block& block, Table& table, std::size_t from, std::size_t to, const Context::Parent& parent) {
  if (from == to || parent.standing == Standing::kept) return;
  // The pairs of a rejected set go with it, as one reject.
  if (parent.standing == Standing::skipped || table.record->other_keys) {
    std::replace(table.fates + from, table.fates + to, Fate::kept, Fate::skipped);
    table.all_kept = false;
    return;
  }
  const std::string message = orphan_message(block, table, parent);
  for (std::size_t row = from; row < to; ++row) table.reject(row, {.code = Code::orphan, .message = message});
}

void follow_parents(Block& block, Table& table, std::size_t scope) {
  const std::vector<Segment>& segments = block.segments[scope];
  const Indexes bounds = row_bounds(block, segments, table);
  if (bounds[1] > 0) block.leans_on_parent[scope] = true;
  for (std::size_t index = 0; index < segments.size(); ++index) {
    const Segment& segment = segments[index];
    if (kinds::is_record(segment.opener) && block.tables[segment.opener].all_kept &&
        segment.damaged_from == Segment::never)
      continue;
    if (bounds[index] == bounds[index + 1]) continue;
    const Context::Parent parent = parent_of(block, scope, index);
    std::size_t trusted = bounds[index + 1];
    if (segments[index].damaged_from != Segment::never && parent.standing != Standing::absent) {
      trusted = static_cast<std::size_t>(std::lower_bound(table.frames.begin() + bounds[index],
                                                          table.frames.begin() + bounds[index + 1],
                                                          segments[index].damaged_from) -
                                         table.frames.begin());
      follow_parent(block, table, trusted, bounds[index + 1], {Standing::damaged});
    }
    follow_parent(block, table, bounds[index], trusted, parent);
  }
}

void skip_dropped_groups(Block& block, const Table& owner) {
  for_each_group(block, owner, [&](Table& group) {
    for (std::size_t row = 0; !owner.all_kept && row < group.size(); ++row) {
      if (owner.fates[group.instances[row].owner_row] != Fate::kept) group.fates[row] = Fate::skipped;
    }
    group.all_kept = group.all_kept && owner.all_kept;
    skip_dropped_groups(block, group);
  });
}

void link_table(Block& block, Table& table) {
  if (table.size() == 0) return;
  table.findings.resize(table.unlinked.findings);
  if (table.unlinked.fates != nullptr) {
    std::copy_n(table.unlinked.fates, table.size(), table.fates);
  } else if (!std::exchange(table.all_kept, true)) {
    std::fill_n(table.fates, table.size(), Fate::kept);
  }
  if (table.record->parent_scope) follow_parents(block, table, *table.record->parent_scope);
  derive_fields(block, table, Phase::linked);
  judge_rows(block, table);
  for_each_group(block, table, [&](Table& group) { link_table(block, group); });
  if (table.owner == nullptr) skip_dropped_groups(block, table);
}

/// All that one record can learn from another.
std::vector<Cell> seen_by_others(const Block& block) {
  std::vector<Cell> cells;
  for (const Table& table : block.tables) {
    for (std::size_t row = 0; row < table.size(); ++row) {
      cells.emplace_back(Value{static_cast<std::int64_t>(table.fates[row])});
      for (const std::size_t field : table.record->remembered) cells.push_back(remembered_cell(table, field, row));
    }
  }
  return cells;
}

}  // namespace

void link(Block& block) {
  block.leans_on_parent.assign(block.plan->scopes.size(), false);
  // Where records read each other in a circle, each turn settles at least the first row that was not yet settled.
  for (std::vector<Cell> before;;) {
    for (const std::size_t type : block.plan->link_order) link_table(block, block.tables[type]);
    if (!block.plan->circular) break;
    std::vector<Cell> after = seen_by_others(block);
    if (std::ranges::equal(after, before, same_cell)) break;
    before = std::move(after);
  }
  add_up_groups(block);
}

}  // namespace rowcall::detail
