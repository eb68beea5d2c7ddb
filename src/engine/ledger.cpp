#include "engine/ledger.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/formulas.hpp"
#include "engine/groups.hpp"
#include "engine/recall.hpp"
#include "engine/show.hpp"
#include "engine/subtotals.hpp"
#include "engine/totals.hpp"

namespace rowcall::detail {
namespace {

Context empty_context(const Plan& plan) {
  Context context;
  context.parents.resize(plan.scopes.size());
  for (const RecordPlan& record : plan.records) context.remembered.emplace_back(record.remembered.size());
  return context;
}

/// Would the file fail if its last record, which left the structure at `place`, were cut short or missing?
bool vouches_for_file(const Plan& plan, Kind kind, Place place) {
  if (!kinds::is_record(kind)) return false;
  const RecordPlan& record = plan.records[kind];
  const bool states_total =
      std::ranges::any_of(plan.group_checks, [kind](const GroupCheck& check) { return check.owner == kind; });
  const bool comes_once = plan.structure && plan.structure->after(place, kind) == expr::Structure::dead;
  return record.at == At::last || (states_total && !record.has_children) || comes_once;
}

void add_file_problem(Block& block, Code code, std::string message) {
  Problem& problem = block.problems.emplace_back();
  problem.code = code;
  problem.message = std::move(message);
}

}  // namespace

Context guessed_context(const Plan& plan) {
  Context context = empty_context(plan);
  context.any_record = true;
  for (Context::Parent& parent : context.parents) parent.standing = Standing::kept;
  return context;
}

Ledger::Ledger(const Setup& setup) : setup_(setup), context_(empty_context(setup.plan())) {
  for (const Total& total : setup.plan().totals) open_.totals.push_back(empty_total(total));
  open_.claims.resize(setup.plan().group_checks.size());
  spooled_.resize(open_.claims.size());
}

bool Ledger::needs_relinking(const Block& block) const {
  for (std::size_t scope = 0; scope < context_.parents.size(); ++scope) {
    if (block.leans_on_parent[scope] && context_.parents[scope].standing != Standing::kept) return true;
  }
  return false;
}

std::size_t Ledger::open_claims() const {
  std::size_t count = 0;
  for (const std::vector<Claim>& claims : open_.claims) count += claims.size();
  for (const ClaimSpool& claims : spooled_) count += claims.size();
  return count;
}

void Ledger::join(Block& block) {
  for (Problem& problem : block.problems) problem.line += context_.lines;
  if (block.plan->structure && place_ != expr::Structure::dead) follow_structure(block);
  for (std::size_t scope = 0; scope < context_.parents.size(); ++scope) carry_scope(block, scope);
  remember(block);
  if (block.chunk.ending == Ending::file && !block.too_long) close_file(block);
}

void Ledger::follow_structure(Block& block) {
  const Walk& walk = block.walk;
  if (walk.first == kinds::unknown) return;
  const Place after_first = block.plan->structure->after(place_, walk.first);
  if (after_first != walk.after_first || after_first == expr::Structure::dead) walk_structure(block, place_);
  place_ = walk.last;
  if (!walk.stray) return;
  const std::string message = fmt::format("expected {}, found {}", expected_at(*block.plan, place_),
                                          block.record_name(block.kinds[*walk.stray]));
  block.problems.push_back(
      problem_of(block, {.frame = *walk.stray, .code = Code::structure, .message = message}, context_.lines));
  place_ = expr::Structure::dead;
}

void Ledger::carry_scope(Block& block, std::size_t scope) {
  const std::vector<Segment>& segments = block.segments[scope];
  Context::Parent& parent = context_.parents[scope];
  if (scope == 0 || parent.standing != Standing::absent) add_part(block, scope, block.first_groups);
  if (segments.size() > 1) {
    if (parent.standing != Standing::absent) check_group(block, scope, open_, spooled_, parent);
    clear_group(scope);
    parent = parent_of(block, scope, segments.size() - 1);
    if (parent.standing != Standing::absent) add_part(block, scope, block.last_groups);
  }
  if (parent.standing != Standing::absent && segments.back().damaged_from != Segment::never)
    parent.standing = Standing::damaged;
}

void Ledger::add_part(Block& block, std::size_t scope, GroupPart& part) {
  const Plan& plan = *block.plan;
  for (std::size_t index = 0; index < plan.totals.size(); ++index) {
    if (plan.totals[index].scope == scope) merge(plan.totals[index], open_.totals[index], part.totals[index]);
  }
  for (std::size_t index = 0; index < plan.group_checks.size(); ++index) {
    if (plan.group_checks[index].scope != scope) continue;
    for (Claim& claim : part.claims[index])
      open_.claims[index].emplace_back(std::move(claim)).where.line += context_.lines;
    if (open_.claims[index].size() > ClaimSpool::least_claims) spooled_[index].push(open_.claims[index]);
  }
}

void Ledger::clear_group(std::size_t scope) {
  const Plan& plan = setup_.plan();
  for (std::size_t index = 0; index < plan.totals.size(); ++index) {
    if (plan.totals[index].scope == scope) open_.totals[index] = empty_total(plan.totals[index]);
  }
  for (std::size_t index = 0; index < plan.group_checks.size(); ++index) {
    if (plan.group_checks[index].scope != scope) continue;
    open_.claims[index].clear();
    if (spooled_[index].size() != 0) spooled_[index] = {};
  }
}

void Ledger::remember(const Block& block) {
  std::optional<std::uint32_t> last;
  for (const Table& table : block.tables) {
    if (table.size() == 0) continue;
    for (std::size_t slot = 0; slot < table.record->remembered.size(); ++slot) {
      context_.remembered[table.type][slot] = remembered_cell(table, table.record->remembered[slot], table.size() - 1);
    }
    const RecordPlan& record = *table.record;
    any_content_ = true;
    seen_at_[static_cast<std::size_t>(record.at)] = true;
    // Ignored lines, such as fillers, may follow a trailer.
    if (!record.other_keys && !record.repeat && (record.table || record.at == At::last))
      last = std::max(last.value_or(0), table.frames.back());
  }
  if (last) last_record_ = block.kinds[*last];
  any_content_ = any_content_ || block.line_counts.header > 0;
  context_.lines += block.framed->lines;
  context_.any_record |= block.has_line;
  context_.block_left = block.binary.block_left;
  if (block.has_line) context_.after_row = block.ends_with_row;
}

/// The file's own checks have one row each, which stands at its end.
void Ledger::claim_file_checks(Arena& arena) {
  const std::vector<GroupCheck>& checks = setup_.plan().group_checks;
  for (std::size_t index = 0; index < checks.size(); ++index) {
    if (checks[index].owner || setup_.level_of(checks[index].name, checks[index].level) == Level::off) continue;
    Claim& claim = open_.claims[index].emplace_back();
    claim.where.code = Code::total;
    for (const Formula& formula : checks[index].stated) {
      std::vector<expr::Operand> operands;
      operands.reserve(formula.inputs.size());
      for (const Input& input : formula.inputs)
        operands.push_back({evaluate_alone(setup_, context_, input, arena), true});
      claim.stated.push_back(cell_at(formula.expression.evaluate(operands, 1, arena), 0));
    }
  }
}

void Ledger::close_file(Block& block) {
  const Plan& plan = *block.plan;
  claim_file_checks(block.arena);
  for (std::size_t scope = plan.scopes.size(); scope-- > 0;) {
    const Context::Parent& parent = context_.parents[scope];
    if (scope == 0 || parent.standing != Standing::absent) check_group(block, scope, open_, spooled_, parent);
  }
  if (!plan.structure && !any_content_) add_file_problem(block, Code::structure, "the file has no records");
  for (const RecordPlan& record : plan.records) {
    if (plan.structure || !record.table || record.at == At::anywhere ||
        std::exchange(seen_at_[static_cast<std::size_t>(record.at)], true))
      continue;
    add_file_problem(block, Code::structure,
                     fmt::format("expected {} as the {}", record.name,
                                 record.at == At::first ? "first line" : "last line; the file may be cut off"));
  }
  if (plan.structure && place_ != expr::Structure::dead && !plan.structure->may_end[place_]) {
    add_file_problem(
        block, Code::structure,
        fmt::format("expected {}, found the end of the file; it may be cut off", expected_at(plan, place_)));
  }

  const bool unended = !block.frames().empty() && !setup_.unended && !is_line_end(block.physical.back());
  const Kind last = unended ? block.kinds[block.frames().size() - 1] : kinds::blank;
  if (last != kinds::blank && !vouches_for_file(plan, last_record_, place_)) {
    add_file_problem(block, Code::cut, "the last line has no line end, so the file may be cut off");
    block.problems.back().level = Level::warn;
    block.problems.back().line = context_.lines;
  }
}

}  // namespace rowcall::detail
