// Key=value files: sets of pairs, and the lines that a pattern takes.
#include <algorithm>

#include "file.hpp"

namespace rowcall::reference {
namespace {

void add_other_keys(File& file, const Record& set) {
  const std::vector<RecordPlan>& plans = file.plan.records;
  const auto other = std::ranges::find_if(
      plans, [&](const RecordPlan& plan) { return plan.other_keys && has(plan.parents, *set.type); });
  for (const Pair& pair : set.pairs) {
    const auto claims = [&](const Field& field) { return !field.formula && same_name(field.label, pair.key); };
    if (std::ranges::any_of(plans[*set.type].fields, claims)) continue;
    if (other == plans.end()) {
      if (plans[*set.type].table) ++file.outcome.report.lines.unclaimed_key;
      continue;
    }
    Record record{pair.line, pair.line, {}, {pair}, static_cast<std::size_t>(other - plans.begin())};
    record.cells.resize(other->fields.size());
    const Place undecoded = file.document.first_undecoded(file.begin(record), file.end(record));
    if (undecoded && !plans[*set.type].table) record.fail(Code::encoding, {}, undecoded);
    file.records.push_back(record);
  }
}

void end_set(File& file, std::optional<Record>& set) {
  if (!set) return;
  read_record(file, *set);
  file.records.push_back(*set);
  if (set->type) add_other_keys(file, *set);
  set.reset();
}

void add_line(const File& file, Record& set, std::size_t line) {
  const std::string& separator = file.plan.spec.separator;
  const std::string_view text = file.document.line(line);
  const std::size_t at = text.find(separator);
  set.last = line;
  if (at == text.npos) return set.fail(Code::syntax, {}, file.document.lines[line].begin);
  set.pairs.push_back(
      {std::string{trimmed(text.substr(0, at))}, std::string{text.substr(at + separator.size())}, line});
}

}  // namespace

void frame_sets(File& file) {
  const LayoutSpec& spec = file.plan.spec;
  LineCounts& counts = file.outcome.report.lines;
  std::optional<Record> set;
  std::size_t blanks_in_a_row = 0;
  LineCounts above_set;
  const auto stop_at = [&](std::size_t line) {
    if (set) counts = above_set;
    file.stop(line);
  };
  for (std::size_t line = 0; line < file.document.lines.size(); ++line) {
    if (file.is_too_long(line)) return stop_at(set ? set->first : line);
    if (file.is_comment(line)) {
      ++counts.comment;
      continue;
    }
    if (file.is_blank_line(line)) {
      ++counts.blank;
      if (++blanks_in_a_row >= spec.blank_lines) end_set(file, set);
      continue;
    }
    blanks_in_a_row = 0;
    if (matches_a_pattern(file, line)) {
      std::optional<Record> alone = Record{line, line};
      end_set(file, set);
      end_set(file, alone);
      continue;
    }
    if (!set) {
      set = Record{line, line};
      above_set = counts;
    }
    add_line(file, *set, line);
    if (file.text(*set).size() > spec.max_record_bytes) return stop_at(set->first);
  }
  end_set(file, set);
}

}  // namespace rowcall::reference
