#include "engine/tally.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include <rowcall/values/wide.hpp>

#include "engine/show.hpp"
#include "value/text.hpp"

namespace rowcall::detail {
namespace {

/// A total order, so that the list does not depend on which block found what. Line 0 wraps to last.
bool comes_first(const Problem& left, const Problem& right) {
  const auto key = [](const Problem& problem) {
    return std::tuple{problem.line - 1, problem.column, problem.code, problem.level,
                      std::tie(problem.record, problem.field, problem.message)};
  };
  return key(left) < key(right);
}

bool fails_file(Code code, Level level) { return level == Level::error && code >= Code::file_name; }

std::optional<Problem> too_many_rejects(const RejectLimit& limit, const Report& report) {
  std::uint64_t read = report.lines.unknown;
  for (const RecordCounts& counts : report.records) read += counts.read;
  const bool share = limit.kind == RejectLimit::Kind::parts_per_million;
  if (limit.kind == RejectLimit::Kind::unlimited ||
      (share ? Wide{report.rejected} * 1'000'000 <= Wide{read} * limit.amount : report.rejected <= limit.amount)) {
    return {};
  }
  Problem problem;
  problem.code = Code::too_many_rejects;
  problem.message = fmt::format(
      R"({} of {} records {} rejected, and "max_rejects" is {})", report.rejected, read,
      report.rejected == 1 ? "was" : "were",
      share ? fmt::format("{}%", static_cast<double>(limit.amount) / 10'000) : fmt::to_string(limit.amount));
  return problem;
}

}  // namespace

Tally::Tally(const Plan& plan) {
  for (const RecordPlan& record : plan.records) report_.records.push_back({record.name});
}

std::vector<Problem>& Tally::shortlist(Code code, Level level) {
  return shortlists_[2 * static_cast<std::size_t>(code) + (level == Level::warn ? 1 : 0)];
}

void Tally::consider(Problem problem) {
  file_fault_ |= fails_file(problem.code, problem.level);
  std::vector<Problem>& list = shortlist(problem.code, problem.level);
  list.push_back(std::move(problem));
  std::ranges::push_heap(list, comes_first);
  if (list.size() <= max_problems_per_code) return;
  std::ranges::pop_heap(list, comes_first);
  list.pop_back();
}

void Tally::add(Problem problem) {
  ++report_.problem_counts[static_cast<std::size_t>(problem.code)];
  consider(std::move(problem));
}

void Tally::add(const Block& block) {
  for (std::size_t type = 0; type < block.counts.size(); ++type) {
    RecordCounts& counts = report_.records[type];
    counts.read += block.counts[type].read;
    counts.kept += block.counts[type].kept;
    counts.rejected += block.counts[type].rejected;
    counts.skipped += block.counts[type].skipped;
    report_.rejected += block.counts[type].rejected;
  }
  for (const auto kind : {&LineCounts::blank, &LineCounts::comment, &LineCounts::header, &LineCounts::title,
                          &LineCounts::unknown, &LineCounts::unclaimed_key, &LineCounts::between_sets}) {
    report_.lines.*kind += block.line_counts.*kind;
  }
  report_.rejected += block.line_counts.unknown;
  report_.bytes = block.chunk.offset + block.source_consumed;

  for (const Finding* finding : block.found) {
    ++report_.problem_counts[static_cast<std::size_t>(finding->code)];
    const std::vector<Problem>& list = shortlist(finding->code, finding->level);
    if (list.size() < max_problems_per_code || block.line_of(finding->frame) - 1 <= list.front().line - 1) {
      consider(problem_of(block, *finding, block.context.lines));
    }
  }
  for (const Problem& problem : block.problems) add(problem);
}

Report Tally::report(const Setup& setup, bool complete) const {
  Report report = report_;
  for (const std::vector<Problem>& list : shortlists_)
    report.problems.insert(report.problems.end(), list.begin(), list.end());
  std::optional<Problem> too_many = complete ? too_many_rejects(setup.spec().max_rejects, report) : std::nullopt;
  if (too_many) {
    report.problems.push_back(*too_many);
    ++report.problem_counts[static_cast<std::size_t>(Code::too_many_rejects)];
  }
  std::ranges::sort(report.problems, comes_first);
  report.complete = complete;
  report.ok = complete && !file_fault_ && !too_many;
  report.name = setup.name;
  if (setup.heading) report.header = printable(setup.heading->text);
  return report;
}

}  // namespace rowcall::detail
