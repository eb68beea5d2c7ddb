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

/// The segments whose children may not simply stay: those with no parent, or one that is not kept, or an unknown line.
Indexes doubtful_segments(Block& block, std::size_t scope) {
  const std::vector<Segment>& segments = block.segments[scope];
  auto* const doubtful = block.arena.allocate<std::uint32_t>(segments.size());
  std::size_t count = 0;
  for (std::uint32_t index = 0; index < segments.size(); ++index) {
    const Segment& segment = segments[index];
    const bool sound = kinds::is_record(segment.opener) &&
                       block.tables[segment.opener].fates[segment.row] == Fate::kept &&
                       segment.damaged_from == Segment::never;
    if (!sound) doubtful[count++] = index;
  }
  return {doubtful, count};
}

void follow_parents(Block& block, Table& table, std::size_t scope, Indexes doubtful) {
  const std::vector<Segment>& segments = block.segments[scope];
  std::size_t end = 0;
  for (const std::uint32_t index : doubtful) {
    const std::uint32_t until = index + 1 < segments.size() ? segments[index + 1].begin : Segment::never;
    const std::size_t begin = end = first_from(table.frames, end, segments[index].begin);
    if (begin == table.size() || table.frames[begin] >= until) continue;
    if (index == 0) block.leans_on_parent[scope] = true;
    const Context::Parent parent = parent_of(block, scope, index);
    const std::size_t trusted =
        first_from(table.frames, begin,
                   parent.standing == Standing::absent ? until : std::min(until, segments[index].damaged_from));
    end = first_from(table.frames, trusted, until);
    follow_parent(block, table, begin, trusted, parent);
    follow_parent(block, table, trusted, end, {Standing::damaged});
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

/// `doubtful` is of each scope, once it is needed.
void link_table(Block& block, Table& table, std::span<Indexes> doubtful) {
  if (table.size() == 0) return;
  table.findings.resize(table.unlinked.findings);
  if (table.unlinked.fates != nullptr) {
    std::copy_n(table.unlinked.fates, table.size(), table.fates);
  } else if (!std::exchange(table.all_kept, true)) {
    std::fill_n(table.fates, table.size(), Fate::kept);
  }
  if (const auto scope = table.record->parent_scope) {
    if (doubtful[*scope].empty()) doubtful[*scope] = doubtful_segments(block, *scope);
    follow_parents(block, table, *scope, doubtful[*scope]);
  }
  derive_fields(block, table, Phase::linked);
  judge_rows(block, table);
  for_each_group(block, table, [&](Table& group) { link_table(block, group, doubtful); });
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
    const std::span doubtful{block.arena.filled(block.segments.size(), Indexes{}), block.segments.size()};
    for (const std::size_t type : block.plan->link_order) link_table(block, block.tables[type], doubtful);
    if (!block.plan->circular) break;
    std::vector<Cell> after = seen_by_others(block);
    if (std::ranges::equal(after, before, same_cell)) break;
    before = std::move(after);
  }
  add_up_groups(block);
}

}  // namespace rowcall::detail
