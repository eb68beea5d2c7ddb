#include "output/messages.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "value/text.hpp"

namespace rowcall::detail {

namespace {

constexpr std::size_t chars_before_place = 60;
constexpr std::size_t chars_after_place = 30;
constexpr std::string_view ellipsis = "...";

struct CodeRange {
  char32_t first;
  char32_t last;
};

/// Controls, and the marks that hide text, break a line or change its direction.
constexpr auto hidden = std::to_array<CodeRange>({{0, 0x1F},
                                                  {0x7F, 0x9F},
                                                  {0x200B, 0x200B},
                                                  {0x200E, 0x200F},
                                                  {0x2028, 0x202E},
                                                  {0x2066, 0x2069},
                                                  {0xFEFF, 0xFEFF}});

// The main blocks only: `wcwidth` knows more, but depends on the locale.
constexpr auto zero_width = std::to_array<CodeRange>({{0x300, 0x36F}, {0x200C, 0x200D}, {0xFE00, 0xFE0F}});
constexpr auto double_width = std::to_array<CodeRange>({{0x1100, 0x115F},
                                                        {0x2E80, 0xA4CF},
                                                        {0xAC00, 0xD7A3},
                                                        {0xF900, 0xFAFF},
                                                        {0xFF01, 0xFF60},
                                                        {0x1F300, 0x1FAFF},
                                                        {0x20000, 0x3FFFD}});

bool is_in(std::span<const CodeRange> ranges, char32_t code) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](CodeRange range) { return range.first <= code && code <= range.last; });
}

/// Takes the first character off valid UTF-8.
char32_t take_char(std::string_view& text) {
  const Character character = first_character(text);
  text.remove_prefix(character.size);
  return character.code;
}

/// The bytes in the first `count` characters of valid UTF-8.
std::size_t size_of_chars(std::string_view text, std::size_t count) {
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) take_char(rest);
  return text.size() - rest.size();
}

std::size_t screen_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const char32_t code = take_char(text);
    if (!is_in(zero_width, code)) width += is_in(double_width, code) ? 2U : 1U;
  }
  return width;
}

std::string escape_of(char32_t code) {
  switch (code) {
    case '\t': return "\\t";
    case '\n': return "\\n";
    case '\r': return "\\r";
    default: break;
  }
  const auto number = static_cast<std::uint32_t>(code);
  return number < 0x80 ? fmt::format("\\x{:02X}", number) : fmt::format("\\u{:04X}", number);
}

std::string lead_in(const Problem& problem) {
  std::string text = visible(problem.excerpt.before);
  const std::size_t chars = count_chars(text);
  if (chars <= chars_before_place) return text;
  return text.replace(0, size_of_chars(text, chars - chars_before_place), ellipsis);
}

std::string lead_out(const Problem& problem) {
  std::string text = visible(problem.excerpt.after);
  const std::size_t kept = size_of_chars(text, problem.excerpt.place.empty() ? chars_before_place : chars_after_place);
  return kept == text.size() ? text : text.replace(kept, std::string::npos, ellipsis);
}

std::string draw_excerpt(const Problem& problem) {
  const std::string before = lead_in(problem);
  const std::string place = visible(problem.excerpt.place);
  const std::string margin = fmt::format("{:>5}", problem.line == 0 ? "" : std::to_string(problem.line));
  std::string drawing = fmt::format("\n{} | {}{}{}", margin, before, place, lead_out(problem));
  if (problem.column != 0 || !place.empty()) {
    drawing += fmt::format("\n{} | {}{}", std::string(margin.size(), ' '), std::string(screen_width(before), ' '),
                           std::string(std::max<std::size_t>(1, screen_width(place)), '^'));
  }
  return drawing;
}

std::string position(const Problem& problem, std::string_view file) {
  if (problem.line == 0) return std::string(file);
  std::string text = fmt::format("{}{}{}", file, file.empty() ? "line " : ":", problem.line);
  return problem.column == 0 ? text : fmt::format("{}:{}", text, problem.column);
}

/// `text: `, or nothing if there is no text.
std::string label(std::string_view text) { return text.empty() ? "" : visible(text) + ": "; }

std::vector<std::string_view> faults_of(const Report& report) {
  std::vector<std::string_view> faults;
  for (const Problem& problem : report.problems) {
    const std::string_view name = name_of(problem.code);
    const bool fails_file = problem.level == Level::error && problem.code >= Code::file_name;
    if (fails_file && std::find(faults.begin(), faults.end(), name) == faults.end()) faults.push_back(name);
  }
  if (!report.complete) faults.emplace_back("not read to its end");
  return faults;
}

}  // namespace

std::string visible(std::string_view text) {
  const std::string valid = printable(text);
  std::string shown;
  for (std::string_view rest = valid; !rest.empty();) {
    const char* start = rest.data();
    const char32_t code = take_char(rest);
    shown += is_in(hidden, code) ? escape_of(code) : std::string(start, rest.data());
  }
  return shown;
}

std::string render(const Problem& problem, std::string_view file) {
  const bool has_both = !problem.record.empty() && !problem.field.empty();
  return fmt::format("{}{}: {}{}{}", label(position(problem, file)),
                     problem.level == Level::error ? "error" : "warning",
                     label(problem.record + (has_both ? "." : "") + problem.field), visible(problem.message),
                     problem.excerpt == Excerpt{} ? "" : draw_excerpt(problem));
}

std::string render_problems(const Report& report, std::string_view file) {
  std::string text;
  std::array<std::uint64_t, code_names.size()> listed{};
  for (const Problem& problem : report.problems) {
    text += render(problem, file) + '\n';
    ++listed[static_cast<std::size_t>(problem.code)];
  }
  for (std::size_t code = 0; code < listed.size(); ++code) {
    if (report.problem_counts[code] <= listed[code]) continue;
    text += fmt::format("{}note: {} more with the code {}\n", label(file), report.problem_counts[code] - listed[code],
                        code_names[code]);
  }
  return text;
}

std::string verdict(const Report& report, std::string_view file) {
  std::uint64_t kept = 0;
  std::uint64_t skipped = 0;
  for (const RecordCounts& record : report.records) {
    kept += record.kept;
    skipped += record.skipped;
  }
  std::string text = label(file) + (report.ok ? "ok" : "not ok");
  if (const auto faults = faults_of(report); !faults.empty()) text += fmt::format(" ({})", fmt::join(faults, ", "));
  text += fmt::format(": {} kept", kept);
  if (report.rejected != 0) text += fmt::format(", {} rejected", report.rejected);
  if (skipped != 0) text += fmt::format(", {} skipped", skipped);
  return text;
}

}  // namespace rowcall::detail
