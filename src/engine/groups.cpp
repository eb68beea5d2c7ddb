#include "engine/groups.hpp"

#include <algorithm>

namespace rowcall::detail {
namespace {

enum class Effect : std::uint8_t { none, opens, closes };

void find_segments_of(Block& block, const Scope& scope, std::vector<Segment>& segments) {
  const std::size_t types = block.plan->records.size();
  Effect* const effects = block.arena.filled(types, Effect::none);
  std::uint32_t* const rows_seen = block.arena.filled(types, 0U);
  for (const std::size_t type : scope.closers) effects[type] = Effect::closes;
  for (const std::size_t type : scope.openers) effects[type] = Effect::opens;
  for (const Run* run = block.runs.data(); run != &block.runs.back(); ++run) {
    if (!kinds::is_record(run->kind)) {
      if (run->kind == kinds::unknown)
        segments.back().damaged_from = std::min(segments.back().damaged_from, run->begin);
    } else if (effects[run->kind] == Effect::closes) {
      segments.push_back({run->begin});
    } else if (effects[run->kind] == Effect::opens) {
      for (std::uint32_t frame = run->begin; frame < run[1].begin; ++frame) {
        segments.push_back({frame, Segment::never, run->kind, rows_seen[run->kind]++});
      }
    }
  }
}

}  // namespace

void find_segments(Block& block) {
  const std::vector<Scope>& scopes = block.plan->scopes;
  block.segments.resize(scopes.size());
  for (std::size_t scope = 0; scope < scopes.size(); ++scope) {
    block.segments[scope].assign(1, Segment{});
    if (scope != 0) find_segments_of(block, scopes[scope], block.segments[scope]);
  }
}

Indexes row_bounds(Block& block, std::span<const Segment> segments, Table& table) {
  if (table.bounds_of == segments.data()) return table.bounds;
  auto* const bounds = block.arena.allocate<std::uint32_t>(segments.size() + 1);
  std::size_t row = 0;
  for (std::size_t index = 0; index < segments.size(); ++index) {
    row = first_from(table.frames, row, segments[index].begin);
    bounds[index] = static_cast<std::uint32_t>(row);
  }
  bounds[segments.size()] = static_cast<std::uint32_t>(table.size());
  if (segments.size() > 1) {
    table.bounds_of = segments.data();
    table.bounds = {bounds, segments.size() + 1};
  }
  return {bounds, segments.size() + 1};
}

Context::Parent parent_of(const Block& block, std::size_t scope, std::size_t segment) {
  if (segment == 0) return block.context.parents[scope];
  const Segment& group = block.segments[scope][segment];
  if (!kinds::is_record(group.opener)) return {};
  const Fate fate = block.tables[group.opener].fates[group.row];
  return {fate == Fate::kept      ? Standing::kept
          : fate == Fate::skipped ? Standing::skipped
                                  : Standing::rejected,
          group.opener, block.line_of(group.begin)};
}

}  // namespace rowcall::detail
