#include "parser.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "file.hpp"

namespace rowcall::reference {
namespace {

Cell read_text(const detail::Reading& reading, std::string_view text) {
  return Cell{reading.type.kind == Type::text ? Value{std::string{text}} : detail::read_value(reading, text)};
}

void read_params(File& file) {
  for (const Field& param : file.plan.params) {
    const auto given = file.options.params.find(param.name);
    const bool is_given = given != file.options.params.end();
    file.params.push_back(is_given ? read_text(param.reading, given->second) : Cell{param.fallback});
  }
}

void read_file_name(File& file) {
  const std::string& name = file.outcome.report.name = file.options.name.value_or("");
  if (!file.plan.file_name) return;
  const std::vector<expr::Capture>& captures = file.plan.file_name->captures();
  file.captures.resize(captures.size());
  std::string_view plain = name;
  if (plain.ends_with(".gz") || plain.ends_with(".zst")) plain = plain.substr(0, plain.rfind('.'));
  std::vector<Span> found(captures.size());
  if (name.empty() || !file.plan.file_name->match(plain, found)) return file.note(Level::error, Code::file_name);
  for (std::size_t i = 0; i < found.size(); ++i) {
    file.captures[i] = read_text(captures[i].reading, found[i].in(plain.data()));
  }
}

void check_structure(File& file) {
  const auto& structure = file.plan.structure;
  if (!structure) {
    const bool has_records = std::ranges::any_of(file.records, [](const Record& r) { return r.type.has_value(); });
    const bool has_header = file.outcome.report.lines.header > 0;
    if (!file.stopped && !has_records && !has_header) file.note(Level::error, Code::structure);
    return;
  }
  expr::Structure::Place place = expr::Structure::start;
  for (const Record& record : file.records) {
    if (!record.type) continue;
    const RecordPlan& plan = file.plan.records[*record.type];
    if ((!plan.table || plan.other_keys) && !structure->named[*record.type]) continue;
    place = structure->after(place, *record.type);
    if (place == expr::Structure::dead) return file.note(Level::error, Code::structure, record.line(), plan.name);
  }
  if (!file.stopped && !structure->may_end[place]) file.note(Level::error, Code::structure);
}

void check_reject_count(File& file) {
  const Report& report = file.outcome.report;
  const auto [kind, amount] = file.plan.spec.max_rejects;
  std::uint64_t read = report.lines.unknown;
  for (const RecordCounts& counts : report.records) read += counts.read;
  const bool too_many = (kind == RejectLimit::Kind::count && report.rejected > amount) ||
                        (kind == RejectLimit::Kind::parts_per_million && report.rejected * 1'000'000 > amount * read);
  if (too_many) file.note(Level::error, Code::too_many_rejects);
}

bool is_trailer(const Plan& plan, std::size_t type) {
  return plan.records[type].at == At::last || plan.records[type].pattern ||
         std::ranges::count(plan.group_checks, type, &detail::GroupCheck::owner) > 0;
}

void check_last_line(File& file) {
  const std::vector<Line>& lines = file.document.lines;
  if (lines.empty() || lines.back().ended || file.is_blank_line(lines.size() - 1)) return;
  const auto last = std::find_if(file.records.rbegin(), file.records.rend(), [&](const Record& record) {
    return record.type && !file.plan.records[*record.type].other_keys;
  });
  if (last == file.records.rend() || !is_trailer(file.plan, *last->type))
    file.note(Level::warn, Code::cut, lines.size());
}

void conclude(Report& report) {
  std::vector<Problem> all = std::exchange(report.problems, {});
  std::ranges::stable_sort(all, {}, [](const Problem& problem) { return problem.line - 1; });  // No line: last.
  report.ok = report.complete;
  std::map<std::pair<Code, Level>, std::size_t> listed;
  for (const Problem& problem : all) {
    ++report.problem_counts[static_cast<std::size_t>(problem.code)];
    if (problem.level == Level::error && problem.code >= Code::file_name) report.ok = false;
    if (++listed[{problem.code, problem.level}] <= max_problems_per_code) report.problems.push_back(problem);
  }
}

}  // namespace

bool File::is_blank_line(std::size_t line) const {
  const bool delimited = plan.spec.format == Format::delimited;
  for (std::string_view rest = document.line(line); !rest.empty();) {
    const bool at_delimiter = delimited && rest.starts_with(delimiter);
    if (!at_delimiter && !is_blank(rest.substr(0, 1))) return false;
    rest.remove_prefix(at_delimiter ? delimiter.size() : 1);
  }
  return true;
}

void frame_fixed(File& file) {
  LineCounts& counts = file.outcome.report.lines;
  for (std::size_t line = 0; line < file.document.lines.size(); ++line) {
    if (file.is_too_long(line)) return file.stop(line);
    if (file.is_blank_line(line) || file.is_comment(line)) {
      ++(file.is_comment(line) ? counts.comment : counts.blank);
    } else {
      read_record(file, file.records.emplace_back(Record{line, line}));
    }
  }
}

Outcome parse(const Layout& layout, std::string_view bytes, const Options& options) {
  const Plan& plan = layout.plan();
  File file{plan, options, Document{options.encoding.value_or(plan.spec.encoding), bytes}};
  Report& report = file.outcome.report;
  file.outcome.tables = plan.tables;
  for (const RecordPlan& record : plan.records) report.records.push_back({record.name});
  read_params(file);
  read_file_name(file);
  switch (plan.spec.format) {
    case Format::fixed: frame_fixed(file); break;
    case Format::delimited: frame_delimited(file); break;
    case Format::keyvalue: frame_sets(file); break;
  }
  judge_records(file);
  check_groups(file);
  check_structure(file);
  if (!file.stopped) {
    check_reject_count(file);
    check_last_line(file);
  }
  report.bytes = bytes.size();
  report.complete = !file.stopped;
  conclude(report);
  return std::move(file.outcome);
}

}  // namespace rowcall::reference
