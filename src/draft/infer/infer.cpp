// A sample gives the shape. Passes of the engine over the whole file then give the fields, types, order and totals,
// and a last one puts the draft to the test.
#include <rowcall/draft/infer.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>

#include <rowcall/errors.hpp>

#include "draft/finish.hpp"
#include "draft/infer/fitting.hpp"
#include "draft/infer/fixed_fields.hpp"
#include "draft/infer/totals.hpp"
#include "draft/infer/types.hpp"

namespace rowcall {
namespace detail::infer {
namespace {

constexpr int most_trials = 4;
constexpr std::size_t most_listed_problems = 5;

/// All that is known of the file, which a trial may show to be too much.
class Findings {
 public:
  explicit Findings(const Input& input) : sketch_(fitted_sketch(input)) {
    const Layout uncut{sketch_.spec};
    const Nesting nesting = find_nesting(input, uncut);
    if (sketch_.spec.format == Format::fixed) cut_into_fields(input, nesting, sketch_);
    const LayoutSpec with_all_tables = sketch_.spec;
    profiles_ = profile_columns(input, sketch_.spec);
    unordered_ = sketch_.spec;
    if (nesting.tiers.empty()) return;
    const auto as_numbers = [](const ColumnName&) { return Taken::number; };
    totals_ = find_totals(input, Layout{with_types(with_all_tables, profiles_, as_numbers).spec}, nesting, profiles_);
    nesting.describe(uncut.tables(), sketch_.spec);
  }

  rowcall::Draft draft() const {
    std::set<ColumnName> numbers;
    for (const Total& total : totals_) numbers.insert({total.field, total.term.value_or(total.field)});
    rowcall::Draft draft = with_types(sketch_.spec, profiles_, [&](const ColumnName& name) {
      return texts_.contains(name) ? Taken::text : numbers.contains(name) ? Taken::number : Taken::likeliest;
    });
    draft.notes.insert(draft.notes.begin(), sketch_.notes.begin(), sketch_.notes.end());
    for (const Total& total : totals_) {
      record_named(draft.spec, total.field.first).checks.push_back({.rule = total.rule});
      draft.notes.push_back(fmt::format("{} checks {}, which holds in this file", total.field.first, total.rule));
    }
    return draft;
  }

  /// Gives up what the report speaks against, and says whether there was any.
  bool yield_to(const Report& report) {
    bool yielded = false;
    for (const Problem& problem : report.problems) {
      const ColumnName name{problem.record, problem.field};
      if (problem.level != Level::error || !profiles_.contains(name) || !texts_.insert(name).second) continue;
      sketch_.notes.push_back(fmt::format("{}.{}: widened to text, since on line {}: {}", name.first, name.second,
                                          problem.line, problem.message));
      std::erase_if(totals_, [&](const Total& total) { return total.field == name || total.term == name; });
      yielded = true;
    }
    if (yielded) return true;
    const auto count = [&](Code code) { return report.problem_counts[static_cast<std::size_t>(code)]; };
    if (sketch_.spec.structure && count(Code::structure) + count(Code::orphan) > 0) {
      sketch_.spec = unordered_;
      totals_.clear();
      return true;
    }
    return std::erase_if(totals_, [&](const Total& total) {
             return std::ranges::any_of(report.problems, [&](const Problem& problem) {
               return problem.code == Code::total && problem.record == total.field.first;
             });
           }) > 0;
  }

 private:
  Sketch sketch_;
  LayoutSpec unordered_;
  Profiles profiles_;
  std::vector<Total> totals_;
  std::set<ColumnName> texts_;
};

void note_problems(const Report& report, std::vector<std::string>& notes) {
  if (!report.ok) {
    notes.push_back(report.rejected == 0 ? "the file does not fit this draft"
                                         : fmt::format("the file does not fit this draft, which rejects {} record{}",
                                                       report.rejected, report.rejected == 1 ? "" : "s"));
  }
  std::size_t listed = 0;
  for (const Problem& problem : report.problems) {
    if (problem.level != Level::error || problem.code == Code::too_many_rejects) continue;
    if (++listed > most_listed_problems) break;
    notes.push_back(problem.line == 0 ? problem.message : fmt::format("line {}: {}", problem.line, problem.message));
  }
}

rowcall::Draft tested_draft(const Input& input) {
  Findings findings{input};
  for (int trial = 1;; ++trial) {
    rowcall::Draft draft = findings.draft();
    const Report report =
        input.read(Layout{draft.spec}, {.rows = false, .rejects = false}, [](const Batch&) { return true; });
    if (!report.ok && trial < most_trials && findings.yield_to(report)) continue;
    note_problems(report, draft.notes);
    draft.fits = report.ok;
    return draft;
  }
}

}  // namespace
}  // namespace detail::infer

Draft infer_layout(Source source, const InferOptions& options) {
  const detail::infer::Input input{std::move(source), options};
  try {
    return detail::finished(detail::infer::tested_draft(input));
  } catch (const LayoutError& error) {
    throw UsageError(fmt::format("no layout could be drafted for it: {}", error.what()));
  }
}

}  // namespace rowcall
