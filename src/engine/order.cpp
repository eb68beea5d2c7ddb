#include "engine/order.hpp"

namespace rowcall::detail {
namespace {

bool has_place(const Plan& plan, Kind kind) {
  if (!kinds::is_record(kind)) return false;
  return (plan.records[kind].table && !plan.records[kind].other_keys) || plan.structure->named[kind];
}

/// The last place, since a record that stands in two is more often in a loop than before one.
Place place_before(const expr::Structure& structure, Kind kind) {
  auto place = static_cast<Place>(structure.may_end.size() - 1);
  while (place > expr::Structure::start && structure.after(place, kind) == expr::Structure::dead) --place;
  return place;
}

}  // namespace

void walk_structure(Block& block, std::optional<Place> from) {
  const expr::Structure& structure = *block.plan->structure;
  const std::size_t types = block.plan->records.size();
  bool* const placed = block.arena.allocate<bool>(types);
  for (std::size_t type = 0; type < types; ++type) placed[type] = has_place(*block.plan, static_cast<Kind>(type));

  Walk& walk = block.walk = {};
  Place place = expr::Structure::dead;
  for (const Run* run = block.runs.data(); run != &block.runs.back() && !walk.stray; ++run) {
    if (!kinds::is_record(run->kind) || !placed[run->kind]) continue;
    if (place == expr::Structure::dead) {
      place = from ? *from : place_before(structure, run->kind);
      walk.first = run->kind;
      walk.after_first = structure.after(place, run->kind);
    }
    // Most runs are one record, or stay in one place; and which of the two cannot be foreseen.
    if (const Place next = structure.after(place, run->kind); next != expr::Structure::dead) {
      const std::uint32_t others = run[1].begin - run->begin - 1;
      if (std::min<std::uint32_t>(others, next ^ structure.after(next, run->kind)) == 0) {
        place = next;
        continue;
      }
    }
    for (std::uint32_t frame = run->begin; frame < run[1].begin; ++frame) {
      const Place next = structure.after(place, run->kind);
      if (next == expr::Structure::dead) walk.stray = frame;
      if (next == expr::Structure::dead || next == place) break;
      place = next;
    }
  }
  walk.last = place;
}

std::string expected_at(const Plan& plan, Place place) {
  std::vector<std::string_view> names;
  for (std::size_t type = 0; type < plan.records.size(); ++type) {
    if (plan.structure->after(place, type) != expr::Structure::dead) names.emplace_back(plan.records[type].name);
  }
  if (plan.structure->may_end[place]) names.emplace_back("the end of the file");
  std::string text;
  for (std::size_t index = 0; index < names.size(); ++index) {
    (text += index == 0 ? "" : index + 1 == names.size() ? " or " : ", ") += names[index];
  }
  return text;
}

}  // namespace rowcall::detail
