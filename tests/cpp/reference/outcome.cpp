#include "outcome.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <variant>

#include <rowcall/values/wide.hpp>

namespace rowcall::reference {
namespace {

struct Describe {
  std::string operator()(std::monostate) const { return "null"; }
  std::string operator()(const std::string& text) const { return '<' + text + '>'; }
  std::string operator()(Decimal value) const {
    return fmt::format("{}e-{}", detail::to_wide(value.unscaled), value.scale);
  }
  std::string operator()(Date date) const { return fmt::format("{}d", date.days); }
  std::string operator()(Time time) const { return fmt::format("{}us", time.micros); }
  std::string operator()(DateTime time) const { return fmt::format("{}us", time.micros); }
  std::string operator()(auto number) const { return fmt::to_string(number); }
};

void describe_problems(std::vector<Problem> problems, Wording wording, std::vector<std::string>& lines) {
  if (wording == Wording::ignored) {
    const auto key = [](const Problem& p) { return std::tuple{p.line - 1, p.code, p.level, p.record, p.field}; };
    std::ranges::sort(problems, {}, key);
    // Where a list is full, which of its last line's problems it holds depends on their columns.
    std::map<std::pair<Code, Level>, std::vector<Problem*>> lists;
    for (Problem& problem : problems) lists[{problem.code, problem.level}].push_back(&problem);
    for (const auto& [kind, list] : lists) {
      for (Problem* const problem : list) {
        if (list.size() == max_problems_per_code && problem->line == list.back()->line) problem->field.clear();
      }
    }
  }
  for (const Problem& problem : problems) {
    lines.push_back(fmt::format("problem: {} {} line {} {}.{}", name_of(problem.level), name_of(problem.code),
                                problem.line, problem.record, problem.field));
    if (wording == Wording::ignored) continue;
    const auto& [before, place, after] = problem.excerpt;
    lines.back() += fmt::format(" column {}: {} in {}[{}]{}", problem.column, problem.message, before, place, after);
  }
}

std::vector<std::string> describe_report(const Outcome& outcome, Wording wording) {
  const Report& report = outcome.report;
  std::vector<std::string> lines;
  describe_problems(report.problems, wording, lines);
  lines.push_back(fmt::format("problems of each code: {}", fmt::join(report.problem_counts, " ")));
  for (const auto& [name, read, kept, rejected, skipped] : report.records) {
    lines.push_back(fmt::format("{}: read {} kept {} rejected {} skipped {}", name, read, kept, rejected, skipped));
  }
  const LineCounts& others = report.lines;
  lines.push_back(fmt::format("lines: blank {} comment {} header {} title {} unknown {} unclaimed {} between sets {}",
                              others.blank, others.comment, others.header, others.title, others.unknown,
                              others.unclaimed_key, others.between_sets));
  lines.push_back(fmt::format("ok {} complete {} rejected {} name <{}> header <{}>", report.ok, report.complete,
                              report.rejected, report.name, report.header));
  if (report.complete || wording == Wording::compared) lines.push_back(fmt::format("bytes {}", report.bytes));
  for (const TableSchema& table : outcome.tables) {
    lines.push_back("columns of " + table.name + ":");
    for (const ColumnSchema& column : table.columns) lines.back() += " <" + column.name + ">";
  }
  return lines;
}

std::string first_difference(const std::vector<std::string>& expected, const std::vector<std::string>& found) {
  const auto [left, right] = std::ranges::mismatch(expected, found);
  if (left == expected.end() && right == found.end()) return {};
  return fmt::format("expected {}\n   found {}", left == expected.end() ? "no more" : *left,
                     right == found.end() ? "no more" : *right);
}

}  // namespace

std::string describe_row(std::string_view table, std::span<const Value> values) {
  std::string text = fmt::format("row of {}:", table);
  for (const Value& value : values) text += ' ' + std::visit(Describe{}, value);
  return text;
}

std::string describe_reject(const Reject& reject) {
  return fmt::format("reject: {} {}.{} line {} offset {} <{}>", name_of(reject.code), reject.record, reject.field,
                     reject.line, reject.offset, reject.raw);
}

std::string difference(const Outcome& expected, const Outcome& found, Wording wording) {
  std::string text = first_difference(expected.records, found.records);
  if (text.empty() && wording == Wording::compared) text = first_difference(expected.messages, found.messages);
  if (!text.empty()) return text;
  Outcome moved{.tables = found.tables, .report = found.report};
  for (Problem& problem : moved.report.problems) {
    const auto above = expected.joined_to.find(problem.line);
    if (above != expected.joined_to.end() && problem.code != Code::cut) problem.line = above->second;
  }
  return first_difference(describe_report(expected, wording), describe_report(moved, wording));
}

}  // namespace rowcall::reference
