// `rowcall show --line`: one line, cut into its fields.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include <rowcall/reader.hpp>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/terminal.hpp"
#include "engine/inspect.hpp"
#include "output/line_view.hpp"
#include "value/text.hpp"

namespace rowcall::cli {

namespace {

std::size_t find_record(const LayoutSpec& spec, std::string_view name) {
  std::vector<std::string_view> names;
  for (const RecordSpec& record : spec.records) {
    if (record.other_keys) continue;
    if (record.name == name) return static_cast<std::size_t>(&record - spec.records.data());
    names.emplace_back(record.name);
  }
  throw UsageError(
      fmt::format("--record: expected one of {}, found {}", fmt::join(names, ", "), detail::in_quotes(name)));
}

[[noreturn]] void throw_no_such_line(const Report& report, std::string_view file, std::uint64_t line) {
  if (report.complete) throw UsageError(fmt::format("--line: {} has no line {}", file, line));
  const auto limit = std::ranges::max_element(report.problems, {}, &Problem::line);
  throw UsageError(fmt::format("--line: reading stops at line {} of {}: {}", limit->line, file, limit->message));
}

}  // namespace

Status show_line(const Request& request, const Layout& layout, const Options& options) {
  std::optional<std::size_t> forced;
  if (request.record) forced = find_record(layout.spec(), *request.record);
  const Input input(request.files.front());
  Reader reader(layout, input.source(), options, {.rejects = false, .watched_line = *request.line});
  std::optional<detail::Inspection> found;
  // It reads on, since a total that the line states is judged only where its group ends.
  for (ProgressLine progress(input.label()); const Batch* batch = progress.next(reader);) {
    if (!found) found = detail::inspect(*batch, *request.line, forced);
    if (!found) continue;
    for (const Problem& problem : detail::late_problems(*batch)) {
      if (found->first_line <= problem.line && problem.line <= found->last_line) found->problems.push_back(problem);
    }
  }
  if (!found) throw_no_such_line(reader.finish(), input.label(), *request.line);
  standard_output().write(detail::draw_inspection(*found, *request.line, input.label(), screen_of(stdout_descriptor)));
  const bool faulty = std::ranges::count(found->problems, Level::error, &Problem::level) != 0;
  return faulty ? Status::not_ok : Status::ok;
}

}  // namespace rowcall::cli
