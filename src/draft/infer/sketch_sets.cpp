// Key=value files: the separator, what ends a set, and the keys.
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <set>
#include <utility>

#include "draft/infer/sketch.hpp"
#include "draft/infer/words.hpp"

namespace rowcall::detail::infer {
namespace {

constexpr std::size_t longest_key = 80;
/// With more keys than this, only those that most sets have become columns.
constexpr std::size_t most_optional_keys = 40;
constexpr std::size_t most_columns = 500;

struct Line {
  enum class Kind : std::uint8_t { pair, continued, section, other };
  Kind kind;
  std::string_view text;  ///< Of a pair, its key.
  std::string folded;     ///< That in lower case.
  std::size_t blanks_above;
};

std::string_view key_of(std::string_view line, char separator) {
  const std::size_t at = line.find(separator);
  if (at == std::string_view::npos || at == 0) return {};
  const std::string_view key = chars::trim_blanks(line.substr(0, at));
  const bool in_time =
      separator == ':' && chars::is_digit(line[at - 1]) && chars::starts_with_digit(line.substr(at + 1));
  const bool in_address = line.substr(at).starts_with("://");
  const bool plausible = has_letter(key) && key.size() <= longest_key && std::ranges::count(key, ' ') <= 4 &&
                         key.find_first_of(",;|\t\"=:{<") == std::string_view::npos && !has_inner_gap(key);
  return plausible && !in_time && !in_address ? key : std::string_view{};
}

std::vector<Line> classified(std::string_view text, char separator) {
  const Lines all = lines_of(text);
  const auto indented = [](std::string_view line) { return !is_blank(line) && chars::is_blank(line.front()); };
  // Where every indented line is a pair, indenting is only a matter of looks.
  const bool continues = std::ranges::any_of(
      all, [&](std::string_view line) { return indented(line) && key_of(line, separator).empty(); });
  std::vector<Line> lines;
  std::size_t blanks = 0;
  for (const std::string_view line : all) {
    const std::string_view bare = chars::trim_blanks(line);
    if (bare.empty()) {
      ++blanks;
      continue;
    }
    const std::string_view key = key_of(line, separator);
    Line::Kind kind = key.empty() ? Line::Kind::other : Line::Kind::pair;
    if (bare.starts_with('[') && bare.ends_with(']')) kind = Line::Kind::section;
    if (continues && indented(line) && !lines.empty() && blanks == 0) kind = Line::Kind::continued;
    const std::string_view name = kind == Line::Kind::pair ? key : bare;
    lines.push_back({kind, name, to_lower(name), std::exchange(blanks, 0)});
  }
  return lines;
}

/// The lines with no separator that come more than once, in the order of their first coming.
std::vector<const Line*> marks_of(const std::vector<Line>& lines) {
  std::map<std::string_view, std::size_t> counts;
  for (const Line& line : lines) counts[line.folded] += line.kind == Line::Kind::other ? 1 : 0;
  std::vector<const Line*> marks;
  for (const Line& line : lines) {
    if (line.kind != Line::Kind::other) continue;
    const bool inner_rule = !std::ranges::any_of(line.text, is_letter_or_digit);
    if (std::exchange(counts[line.folded], 0) > (inner_rule ? 0U : 1U)) marks.push_back(&line);
  }
  return marks;
}

bool holds_sets(const std::vector<Line>& lines) {
  std::set<std::string_view> keys;
  std::size_t pairs = 0;
  std::set<std::string_view> others;
  for (const Line& line : lines) {
    if (line.kind == Line::Kind::other) others.insert(line.folded);
    if (line.kind != Line::Kind::pair) continue;
    ++pairs;
    keys.insert(line.folded);
  }
  const auto continued = std::ranges::count(lines, Line::Kind::continued, &Line::kind);
  return keys.size() >= 2 && pairs >= 2 * others.size() && others.size() <= 2 * most_edge_lines + pairs / 50 &&
         std::cmp_less_equal(continued, 20 * pairs);
}

/// Is every line divided alike, by a delimiter or by the separator itself?
bool is_a_table(std::string_view text, char separator) {
  Lines lines = lines_of(text);
  std::erase_if(lines, is_blank);
  return std::ranges::any_of(std::initializer_list<char>{',', ';', '|', '\t', separator}, [&](char mark) {
    const auto count_in = [&](std::string_view line) {
      return std::ranges::count(line.substr(0, line.size() - 1), mark);
    };
    const auto count = count_in(lines[0]);
    const bool is_pair = !key_of(lines[0], separator).empty();
    return count >= (is_pair ? 3 : 1) &&
           std::ranges::all_of(lines, [&](std::string_view line) { return count_in(line) == count; });
  });
}

using Set = std::vector<const Line*>;

std::vector<Set> sets_of(const std::vector<Line>& lines, const LayoutSpec& spec) {
  const bool by_blanks = !spec.set_separator && !spec.set_start;
  const std::string start = to_lower(spec.set_start.value_or(""));
  std::vector<Set> sets(1);
  for (const Line& line : lines) {
    const bool parts = line.kind == Line::Kind::section || line.text == spec.set_separator || line.folded == start ||
                       (by_blanks && line.blanks_above >= spec.blank_lines);
    if (parts && !sets.back().empty()) sets.emplace_back();
    if (line.kind == Line::Kind::pair) sets.back().push_back(&line);
  }
  if (sets.back().empty()) sets.pop_back();
  return sets;
}

/// How often a key comes back after other keys of its set: the sign of two sets taken for one.
std::size_t returns_in(const std::vector<Set>& sets) {
  std::size_t returns = 0;
  for (const Set& set : sets) {
    std::set<std::string_view> seen;
    for (std::size_t index = 0; index < set.size(); ++index) {
      if (!seen.insert(set[index]->folded).second && set[index - 1]->folded != set[index]->folded) ++returns;
    }
  }
  return returns;
}

void choose_boundary(const std::vector<Line>& lines, LayoutSpec& spec) {
  const std::vector<const Line*> marks = marks_of(lines);
  if (!marks.empty()) {
    if (!has_letter(marks[0]->text)) {
      spec.set_separator = marks[0]->text;
      return;
    }
    const auto first_pair = std::ranges::find(lines, Line::Kind::pair, &Line::kind);
    const bool opens = marks[0] < &*first_pair;
    (opens ? spec.set_start : spec.set_separator) = marks[0]->text;
    if (opens && marks.size() > 1) spec.set_end = marks[1]->text;
    return;
  }
  const std::vector<Set> smallest = sets_of(lines, spec);
  const std::size_t least_returns = returns_in(smallest);
  const std::string& first_key = smallest[0][0]->folded;
  const auto opens = [&](const Line* line) { return line->folded == first_key; };
  if (least_returns > 0 && std::ranges::count_if(smallest[0], opens) > 1) {
    spec.set_start = smallest[0][0]->text;
    if (returns_in(sets_of(lines, spec)) < least_returns) return;
    spec.set_start.reset();
  }
  // Blank lines are passed over for as long as that joins no two sets.
  std::set<std::size_t> runs;
  for (const Line& line : std::span{lines}.subspan(1)) runs.insert(line.blanks_above);
  runs.erase(0);
  for (const std::size_t run : runs) {
    LayoutSpec wider = spec;
    wider.blank_lines = run + 1;
    const std::vector<Set> sets = sets_of(lines, wider);
    if (returns_in(sets) > least_returns) break;
    if (sets.size() < sets_of(lines, spec).size()) spec.blank_lines = wider.blank_lines;
  }
}

void add_keys(const std::vector<Set>& sets, Sketch& sketch) {
  struct Key {
    std::string_view text;
    std::size_t sets = 0;
    const Set* last = nullptr;
    bool repeats = false;
  };
  std::map<std::string_view, Key> keys;
  std::vector<const Key*> in_order;
  for (const Set& set : sets) {
    for (const Line* const pair : set) {
      const auto [entry, added] = keys.try_emplace(pair->folded, Key{pair->text});
      Key& key = entry->second;
      if (added) in_order.push_back(&key);
      key.repeats |= key.last == &set;
      key.sets += std::exchange(key.last, &set) == &set ? 0U : 1U;
    }
  }
  RecordSpec entry{.name = sketch.record_names.take("entry")};
  const std::string other = sketch.record_names.take("other_pair");
  for (const Key* const key : in_order) {
    const bool usual = keys.size() <= most_optional_keys || key->sets * 4 > sets.size() * 3;
    if ((!usual && !entry.fields.empty()) || entry.fields.size() == most_columns) continue;
    // One that repeats names a table.
    FieldSpec& field = entry.fields.emplace_back(FieldSpec{.name = sketch.record_names.take(key->text)});
    if (field.name != to_lower(key->text)) field.key = key->text;
    if (key->repeats) field.repeat = RepeatSpec{.kind = RepeatSpec::Kind::each};
  }
  sketch.spec.records.push_back(entry);
  sketch.spec.records.push_back({.name = other,
                                 .fields = {{.name = "name", .expr = "key"}, {.name = "text", .expr = "value"}},
                                 .parent = {entry.name},
                                 .other_keys = true});
}

/// The lines at the front of `lines` that are neither pairs nor marks.
template <class Range>
Lines edge_of(const Range& lines, const LayoutSpec& spec) {
  Lines edge;
  for (const Line& line : lines) {
    const bool is_mark = line.text == spec.set_separator || line.text == spec.set_start || line.text == spec.set_end;
    if (line.kind != Line::Kind::other || is_mark || edge.size() == most_edge_lines) break;
    edge.push_back(line.text);
  }
  return edge;
}

}  // namespace

std::optional<Sketch> sketch_sets(std::string_view head, std::string_view tail) {
  for (const char separator : {'=', ':'}) {
    const std::vector<Line> lines = classified(head, separator);
    if (!holds_sets(lines) || is_a_table(head, separator)) continue;
    Sketch sketch{.spec = {.format = Format::keyvalue, .separator = std::string(1, separator)}};
    LayoutSpec& spec = sketch.spec;
    choose_boundary(lines, spec);
    if (std::ranges::count(lines, Line::Kind::continued, &Line::kind) != 0) {
      spec.continuation = {.prefixes = {" ", "\t"}, .join = "\n"};
    }
    sketch.add_intro(edge_of(lines, spec));
    if (std::ranges::count(lines, Line::Kind::section, &Line::kind) != 0) {
      spec.records.push_back({.name = sketch.record_names.take("section"), .pattern = "[{name}]"});
    }
    add_keys(sets_of(lines, spec), sketch);
    std::vector<Line> last = tail.empty() ? lines : classified(tail, separator);
    std::ranges::reverse(last);
    Lines footer = edge_of(last, spec);
    std::ranges::reverse(footer);
    sketch.add_footer(footer);
    return sketch;
  }
  return {};
}

}  // namespace rowcall::detail::infer
