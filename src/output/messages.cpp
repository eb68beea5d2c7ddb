#include "output/messages.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <tuple>
#include <vector>

namespace rowcall::detail {

namespace {

constexpr std::size_t narrowest_excerpt = 40;
constexpr std::size_t widest_excerpt = 120;

Ink ink_of(Level level) { return level == Level::error ? Ink::red : Ink::yellow; }

std::string draw_excerpt(const Problem& problem, const Screen& screen) {
  const std::string margin = fmt::format("{:>5} |", problem.line == 0 ? "" : std::to_string(problem.line));
  // One column is spare for a caret that stands past the end.
  const std::size_t columns = std::clamp(screen.columns, narrowest_excerpt, widest_excerpt) - margin.size() - 2;
  const auto [before, place, after] = window_of(problem.excerpt, columns);
  const Ink ink = ink_of(problem.level);
  std::string drawing =
      fmt::format("\n{} {}{}{}", screen.paint(Ink::faint, margin), before, screen.paint(ink, place), after);
  if (problem.column != 0 || !place.empty()) {
    drawing += fmt::format("\n{} {}{}", screen.paint(Ink::faint, fmt::format("{:>{}}", '|', margin.size())),
                           std::string(screen_width(before), ' '),
                           screen.paint(ink, std::string(std::max<std::size_t>(1, screen_width(place)), '^')));
  }
  return drawing;
}

std::string position(const Problem& problem, std::string_view file) {
  if (problem.line == 0) return std::string(file);
  std::string text = fmt::format("{}{}{}", file, file.empty() ? "line " : ":", problem.line);
  return problem.column == 0 ? text : fmt::format("{}:{}", text, problem.column);
}

/// `text: `, or nothing if there is no text.
std::string label(std::string_view text, const Screen& screen, Ink ink = Ink::bold) {
  return text.empty() ? "" : screen.paint(ink, visible(text) + ':') + ' ';
}

std::string subject_of(const Problem& problem) {
  const bool has_both = !problem.record.empty() && !problem.field.empty();
  return problem.record + (has_both ? "." : "") + problem.field;
}

/// What is the same in problems of one kind. A message's values start at its first digit or quote, but a header's
/// problems each name another column.
auto kind_of(const Problem& problem) {
  const std::size_t values = problem.code == Code::header ? SIZE_MAX : problem.message.find_first_of("\"0123456789");
  return std::tuple{problem.code, problem.level, subject_of(problem), problem.message.substr(0, values)};
}

/// The first few, with `...` if there are others, or may be.
std::string some_of(std::vector<std::string> items, bool may_be_more) {
  constexpr std::size_t most = 5;
  if (may_be_more || items.size() > most) {
    items.resize(std::min(items.size(), most));
    items.emplace_back("...");
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

void add_once(std::vector<std::string>& items, std::string item) {
  if (!item.empty() && std::ranges::find(items, item) == items.end()) items.push_back(std::move(item));
}

/// Of `count` problems that are not drawn, the report lists those in `known`.
std::string sum_up(std::string_view code, std::uint64_t count, std::span<const Problem* const> known) {
  std::vector<std::string> subjects;
  std::vector<std::string> lines;
  for (const Problem* problem : known) {
    add_once(subjects, visible(subject_of(*problem)));
    if (problem->line != 0) add_once(lines, std::to_string(problem->line));
  }
  const bool partly = known.size() < count;
  std::string text = fmt::format("{} more with the code {}", count, code);
  if (!subjects.empty()) text += fmt::format(", {}in {}", partly ? "first " : "", some_of(subjects, false));
  if (!lines.empty()) text += fmt::format(", at line{} {}", lines.size() == 1 ? "" : "s", some_of(lines, partly));
  return text;
}

std::vector<std::string> faults_of(const Report& report) {
  std::vector<std::string> faults;
  for (const Problem& problem : report.problems) {
    if (problem.level == Level::error && problem.code >= Code::file_name)
      add_once(faults, std::string(name_of(problem.code)));
  }
  if (!report.complete) faults.emplace_back("not read to its end");
  return faults;
}

}  // namespace

Excerpt window_of(const Excerpt& whole, std::size_t columns) {
  const std::size_t before = screen_width(whole.before);
  const std::size_t after = screen_width(whole.after);
  const std::size_t for_place = columns - std::min(before + after, columns / 3);
  if (screen_width(whole.place) > for_place) {
    const std::string lead = visible_end(whole.before, columns / 3);
    return {lead, visible_start(whole.place, columns - screen_width(lead)), ""};
  }
  const std::size_t left = columns - screen_width(whole.place);
  const std::string lead = visible_end(whole.before, left - std::min(after, left / 3));
  return {lead, visible(whole.place), visible_start(whole.after, left - screen_width(lead))};
}

std::string render(const Problem& problem, std::string_view file, const Screen& screen) {
  return fmt::format("{}{}{}{}{}", label(position(problem, file), screen),
                     label(problem.level == Level::error ? "error" : "warning", screen, ink_of(problem.level)),
                     label(subject_of(problem), screen, Ink::plain), visible(problem.message),
                     problem.excerpt == Excerpt{} ? "" : draw_excerpt(problem, screen));
}

std::string render_problems(const Report& report, std::string_view file, const Screen& screen) {
  std::string text;
  std::map<decltype(kind_of({})), std::size_t> seen;
  std::array<std::uint64_t, code_names.size()> drawn{};
  std::array<std::vector<const Problem*>, code_names.size()> left_out;
  for (const Problem& problem : report.problems) {
    const auto code = static_cast<std::size_t>(problem.code);
    if (++seen[kind_of(problem)] > drawn_of_a_kind) {
      left_out[code].push_back(&problem);
    } else {
      text += render(problem, file, screen) + '\n';
      ++drawn[code];
    }
  }
  for (std::size_t code = 0; code < drawn.size(); ++code) {
    if (report.problem_counts[code] <= drawn[code]) continue;
    text += fmt::format("{}{}{}\n", label(file, screen), label("note", screen, Ink::cyan),
                        sum_up(code_names[code], report.problem_counts[code] - drawn[code], left_out[code]));
  }
  return text;
}

std::string verdict(const Report& report, std::string_view file, const Screen& screen) {
  std::uint64_t kept = 0;
  std::uint64_t skipped = 0;
  for (const RecordCounts& record : report.records) {
    kept += record.kept;
    skipped += record.skipped;
  }
  std::string text =
      label(file, screen) + (report.ok ? screen.paint(Ink::green, "ok") : screen.paint(Ink::red, "not ok"));
  if (const auto faults = faults_of(report); !faults.empty()) text += fmt::format(" ({})", fmt::join(faults, ", "));
  text += fmt::format(": {} kept", kept);
  if (report.rejected != 0) text += fmt::format(", {} rejected", report.rejected);
  if (skipped != 0) text += fmt::format(", {} skipped", skipped);
  return text;
}

std::string render_report(const Report& report, std::string_view file, const Screen& screen) {
  return render_problems(report, file, screen) + verdict(report, file, screen) + '\n';
}

}  // namespace rowcall::detail
