#include "engine/inspect_fields.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/binary_text.hpp"
#include "engine/cutting.hpp"
#include "engine/decoding.hpp"
#include "engine/formulas.hpp"
#include "engine/show.hpp"
#include "value/stored.hpp"
#include "value/text.hpp"

namespace rowcall::detail {
namespace {

/// Forgets the faults of a table of one row, and of its owners, so that the next is found too. Gives the outermost.
Table& pardon(Table& table) {
  table.fates[0] = Fate::kept;
  table.findings.clear();
  table.broken.clear();
  table.garbled.clear();
  return table.owner != nullptr ? pardon(*table.owner) : table;
}

std::string place_name(const Block& block, const Table& table, std::size_t index) {
  const Field& field = table.record->fields[index];
  if (table.record->pattern) return "pattern";
  if (block.format() == Format::keyvalue) return fmt::format("key {}", in_quotes(field.label));
  const std::uint32_t* const shifts = table.slide(index).shifts;
  std::uint32_t start = static_cast<std::uint32_t>(field.start) + (shifts != nullptr ? shifts[0] : 0);
  if (table.type == block.plan->header_record) start = block.setup.heading->places[index];
  if (start == Heading::absent) return "no column";
  const bool fixed = block.format() == Format::fixed;
  const std::string first = fmt::format("{}{}", fixed ? "" : "field ", start + 1);
  if (field.width == rest_of_line) return first + "-end";
  return fixed && field.width > 1 ? fmt::format("{}-{}", first, start + field.width) : first;
}

/// Empty if the field is no tag, or has one of its values.
std::string tag_fault(const Field& field, const Column& column) {
  Cell cell = cell_at(column, 0);
  if (cell.state == State::null && column.type.kind == Type::text) cell = Cell{Value{std::string{}}};
  if (field.is.empty() || std::ranges::count(field.is, cell.value) != 0) return {};
  std::vector<std::string> wanted;
  wanted.reserve(field.is.size());
  for (const Value& value : field.is) wanted.push_back(show(Cell{value}));
  return fmt::format("expected {}, found {}", fmt::join(wanted, " or "),
                     failed(cell.state) ? fmt::format("no {}", name_of(column.type.kind)) : show(cell));
}

std::string text_test_fault(std::string_view line, const TextTest& test) {
  const auto take = [&line](std::size_t count) {
    const char* const begin = line.data();
    for (; count > 0 && !line.empty(); --count)
      line.remove_prefix(std::max<std::size_t>(first_character(line).size, 1));
    return std::string_view{begin, line.data()};
  };
  take(test.start);
  const std::string_view found = take(test.texts[0].size());
  if (std::ranges::count(test.texts, found) != 0) return {};
  return fmt::format(R"(its "when" needs "{}" at {}, found {})", fmt::join(test.texts, R"(" or ")"), test.start + 1,
                     in_quotes(found));
}

bool has_own_key(const Block& block, std::size_t type, std::uint32_t set) {
  const std::vector<std::uint32_t>& fields = block.setup.keys.fields[type];
  const std::span ids{block.key_ids + set + 1, block.frame(set).count};
  return fields.empty() || std::ranges::any_of(ids, [&](std::uint32_t id) { return fields[id] != KeyIndex::no_field; });
}

/// Walks a table of one row, and each row of its groups as another such table.
class FieldLister {
 public:
  explicit FieldLister(Block& block) : block_(block) {}

  void add_row(Table& table, const std::string& prefix) {
    const std::vector<Field>& fields = table.record->fields;
    for (std::size_t index = 0; index < fields.size(); ++index) {
      if (fields[index].formula) continue;
      const std::string name = fields[index].name.empty() ? "" : prefix + fields[index].name;
      if (!table.unplaced.empty() && table.unplaced[0].field <= index) {
        const Unplaced& lost = table.unplaced[0];
        listed_.push_back({name, "unknown", {}, lost.field == index ? lost.why.message : "", lost.field == index});
      } else if (const std::uint8_t* const present = table.slide(index).present; present != nullptr && *present == 0) {
        listed_.push_back({name, "absent", {}, fmt::format("null, as {} does not hold", fields[index].when->text)});
      } else if (fields[index].group) {
        add_group(table, index, prefix);
      } else {
        listed_.push_back(read(table, index, name));
      }
    }
    for (std::size_t index = 0; index < fields.size(); ++index) {
      if (fields[index].formula) listed_.push_back(derive(table, index, prefix + fields[index].name));
    }
  }

  std::vector<InspectedField> take() { return std::move(listed_); }

 private:
  void add_group(Table& owner, std::size_t index, const std::string& prefix) {
    const std::string name = prefix + block_.plan->records[*owner.record->fields[index].group].name;
    const std::span<const Instance> instances = owner.slide(index).instances;
    if (instances.empty()) listed_.push_back({name, "absent", {}, "no rows"});
    for (const Instance& instance : instances) {
      Table group;
      pardon(owner);
      open_group(block_, group, owner, index, {&instance, 1});
      add_row(group, fmt::format("{}[{}].", name, instance.index));
    }
  }

  InspectedField read(Table& table, std::size_t index, const std::string& name) {
    const Field& field = table.record->fields[index];
    const Table& record = pardon(table);
    InspectedField listed{name, place_name(block_, table, index), cut_field(block_, table, index)[0]};
    const bool keyed = block_.format() == Format::keyvalue && !table.record->pattern;
    if (keyed && listed.span->begin == 0) listed.span.reset();
    if (name.empty() && field.is.empty()) {
      listed.reading = "a filler";
      return listed;
    }
    table.columns[index] = {};  // An expression may have read it already, with no word of its fault.
    const Column& column = field_column(block_, table, index);
    std::string fault = tag_fault(field, column);
    if (!record.findings.empty()) fault = record.findings.front().message;
    if (field.reading.storage != Storage::text) {
      listed.bytes = in_hex(listed.span->in(block_.binary.bytes));
    } else if (listed.span &&
               !is_utf8(block_.plan->binary ? decode_field(block_, *listed.span) : block_.text_of(*listed.span)))
      fault = "it holds bytes that do not decode";
    listed.faulty = !fault.empty();
    listed.reading = listed.faulty ? fault : name.empty() ? "the tag" : show(cell_at(column, 0));
    return listed;
  }

  InspectedField derive(Table& table, std::size_t index, const std::string& name) {
    const Cell cell = cell_at(any_column(block_, table, index), 0);
    if (!failed(cell.state)) return {name, "derived", {}, show(cell)};
    return {name, "derived", {}, failure_message(*table.record->fields[index].formula, cell.state), true};
  }

  Block& block_;
  std::vector<InspectedField> listed_;
};

}  // namespace

std::string why_not_cut(const Block& block, std::size_t type, std::uint32_t frame) {
  const RecordPlan& record = block.plan->records[type];
  const bool set = block.format() == Format::keyvalue && block.sets.roles[frame] == Role::set;
  if (record.pattern) {
    std::vector<Span> found(record.pattern->captures().size());
    if (!set && match_line(block, *record.pattern, block.frame(frame), found)) return {};
    return fmt::format(R"(it does not have the pattern "{}")", record.pattern->source());
  }
  if (block.format() == Format::keyvalue && !set) return "it is no set of pairs";
  const std::optional<Heading>& heading = block.setup.heading;
  if (type == block.plan->header_record && !(heading && heading->matches))
    return "the file's header does not match, so no column is known";
  return {};
}

std::string why_not_taken(Block& block, std::size_t type, std::uint32_t frame) {
  const RecordPlan& record = block.plan->records[type];
  if (std::string why = why_not_cut(block, type, frame); !why.empty()) return why;
  if (block.format() == Format::keyvalue && !record.pattern && !has_own_key(block, type, frame))
    return "the set has none of its keys";
  Table table;
  open_table(block, table, type, {&frame, 1}, true);
  pardon(table);
  for (std::size_t index = 0; index < record.fields.size(); ++index) {
    if (record.fields[index].is.empty()) continue;
    const std::string fault = tag_fault(record.fields[index], field_column(block, table, index));
    const std::string_view unit = block.format() == Format::fixed ? "position " : "";
    if (!fault.empty()) return fmt::format("at {}{}, {}", unit, place_name(block, table, index), fault);
  }
  for (const TextTest& test : record.text_tests) {
    if (std::string why = text_test_fault(spelled_out(block, block.frame(frame).span()), test); !why.empty())
      return why;
  }
  if (!record.when) return {};
  const Column holds = evaluate(block, table, *record.when);
  if (is_true(holds, 0)) return {};
  if (failed(holds.states[0])) return R"(its "when" fails: )" + failure_message(*record.when, holds.states[0]);
  return fmt::format(R"(its "when" is {}: {})", show(cell_at(holds, 0)), record.when->text);
}

std::vector<InspectedField> fields_as(Block& block, std::size_t type, std::uint32_t frame) {
  Table table;
  open_table(block, table, type, {&frame, 1}, false);
  FieldLister lister(block);
  lister.add_row(table, "");
  return lister.take();
}

}  // namespace rowcall::detail
