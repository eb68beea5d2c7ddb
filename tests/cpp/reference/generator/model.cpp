// The shape of a random layout: its format, its records and their family tree.
#include "model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace rowcall::reference {
namespace {

using Role = FieldModel::Role;

std::string json_text(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') json += '\\';
    json += c == '\t' ? "\\t" : c == '\n' ? "\\n" : std::string{c};
  }
  return json + '"';
}

FieldModel number_field(Role role, const std::string& name) {
  FieldModel field{role, name, name, role == Role::count ? Type::integer : Type::decimal};
  field.width = role == Role::sum ? 12 : 7;
  field.keys.set("type", name_of(field.type));
  if (role != Role::count) field.keys.set("scale", 2);
  return field;
}

class Designer {
 public:
  explicit Designer(Random& random) : random_(random) {}

  Model design() {
    model_.format = random_.pick({Format::fixed, Format::fixed, Format::delimited, Format::delimited, Format::delimited,
                                  Format::keyvalue, Format::keyvalue, Format::fixed});
    const bool has_header = is(Format::delimited) && random_.percent(40);
    model_.unended = is(Format::fixed) && random_.percent(22);
    const bool joins = !has_header && !model_.unended && random_.percent(30);
    choose_file_keys();
    if (is(Format::delimited)) choose_dialect(has_header, joins);
    if (is(Format::keyvalue)) choose_set_keys();
    if (joins) choose_joining();
    if (random_.percent(20)) add_intro();
    add_family(has_header);
    if (random_.percent(35)) add_trailer({}, model_.root.children[0]);
    add_sliding(random_, model_);
    if (is(Format::fixed)) choose_lengths();
    if (random_.percent(45)) {
      const std::string intro = model_.intro ? model_.records[*model_.intro].name + ' ' : "";
      model_.keys.set("structure", intro + structure_under(model_.root));
    }
    return model_;
  }

 private:
  bool is(Format format) const { return model_.format == format; }

  void choose_file_keys() {
    Keys& keys = model_.keys;
    keys.set("format", is(Format::fixed) ? "fixed" : is(Format::delimited) ? "delimited" : "keyvalue");
    keys.set("century_start", random_.pick({1950U, 1970U, 2000U}));
    if (random_.percent(75))
      keys.set_json("max_rejects", random_.text({R"("unlimited")", R"("unlimited")", "3", R"("20%")"}));
    if (random_.percent(8)) keys.set("max_record_bytes", random_.between(20, 300));
    if (!model_.unended && random_.percent(25)) keys.set("comment", model_.comment = random_.text({"#", "//", "REM "}));
    if (!is(Format::keyvalue) && (model_.ragged = random_.percent(20))) keys.set_json("ragged", "true");
    if (random_.percent(20)) model_.encoding = random_.text({"windows-1252", "utf-16le", "utf-16be"});
    model_.byte_positions = is(Format::fixed) && !model_.encoding.starts_with("utf-16") && random_.percent(25);
    if (model_.byte_positions) keys.set("positions", "bytes");
    model_.framing_stated = is(Format::fixed) && random_.percent(model_.unended ? 50 : 10);
    if (model_.framing_stated) keys.set("framing", model_.unended ? "length" : "lines");
    if ((model_.has_file_name = random_.percent(12))) keys.set("file_name", "in_{day:%Y%m%d}_{part:int}.txt");
    if ((model_.has_params = random_.percent(15))) {
      keys.set_json("params", R"([{"name": "rate", "type": "int", "default": "3"}])");
    }
  }

  void choose_dialect(bool has_header, bool joins) {
    const bool open = random_.percent(50);
    if (has_header || !open) model_.delimiter = random_.text({",", "|", ";", "\t"});
    if (!open && random_.percent(30)) model_.delimiter = random_.text({"~|~", "||", "\xC2\xA6", "<sep>", ", "});
    if (!open) model_.keys.set("delimiter", model_.delimiter);
    if (random_.percent(10)) {
      model_.quote = '\0';
      return model_.keys.set_json("quote", "null");
    }
    if (random_.percent(10)) model_.keys.set("quote", std::string{model_.quote = '\''});
    if (random_.percent(15)) model_.keys.set("escape", std::string{model_.escape = '\\'});
    model_.multiline = !joins;
    if (!joins && random_.percent(40))
      model_.keys.set_json("multiline", (model_.multiline = random_.percent(60)) ? "true" : "false");
  }

  void choose_set_keys() {
    if (random_.percent(35)) model_.keys.set("separator", model_.separator = random_.text({":", "=>", "\t"}));
    if (random_.percent(55)) {
      if (random_.percent(30)) model_.keys.set("blank_lines", model_.blank_lines = random_.between(2, 3));
    } else if (random_.percent(30)) {
      model_.keys.set("set_separator", model_.set_separator = random_.text({"%%", "----", "==:=="}));
    } else {
      const std::size_t marks = random_.below(3);
      if (marks != 0) model_.keys.set("set_start", model_.set_start = random_.text({"Begin", "<job>"}));
      if (marks != 1) model_.keys.set("set_end", model_.set_end = random_.text({"Done", "</job>"}));
    }
  }

  void choose_joining() {
    const bool continues = random_.percent(80);
    if (!continues || random_.percent(35)) {
      model_.keys.set("terminator", model_.terminator = random_.text({"/", "$$", "\xC2\xA7"}));
    }
    if (!continues) return;
    auto& [prefixes, join, empty] = model_.continuation.emplace();
    Keys keys;
    if (is(Format::keyvalue) && random_.percent(35)) {
      keys.set_json("prefix", "null");
    } else {
      prefixes = random_.pick<std::vector<std::string>>({{"&"}, {"88,"}, {"&&", "&"}, {"\xC2\xBB", "_more_"}});
      if (is(Format::keyvalue) && random_.percent(40)) prefixes = {"\t", "  "};
      keys.set("prefix", prefixes);
    }
    if (random_.percent(55))
      keys.set("join", join = is(Format::delimited) ? model_.delimiter : random_.text({" ", "\n"}));
    if (random_.percent(35)) keys.set("empty", *(empty = random_.text({".", "(none)"})));
    model_.keys.set_json("continuation", keys.json());
  }

  RecordModel& add_record() {
    return model_.records.emplace_back(RecordModel{.name = fmt::format("r{}", model_.records.size())});
  }

  /// Makes the record known by its first or second field: through `is` or `when`.
  void add_tag(RecordModel& record) {
    const bool second = random_.percent(15);
    if (second) record.fields.push_back({.name = "lead", .label = "lead", .width = 3});
    const std::string letter{static_cast<char>('A' + model_.records.size())};
    const std::string start = random_.text({"", "", "0", "REC", "TAG-WITH-PREFIX-"});
    FieldModel tag{Role::tag, is(Format::keyvalue) || record.header || random_.percent(30) ? "kind" : "", "kind"};
    tag.texts = {start + letter};
    if (random_.percent(20)) tag.texts.push_back(start + static_cast<char>(letter[0] | ' '));
    const bool numeric = random_.percent(10);
    if (numeric) {
      tag.texts = {std::to_string(10 + model_.records.size())};
      tag.keys.set("type", name_of(tag.type = Type::integer));
    }
    tag.width = tag.texts[0].size();
    if (numeric || random_.percent(75)) {
      tag.keys.set("is", tag.texts);
    } else {
      tag.name = "kind";
      const std::string by_place = is(Format::fixed) ? fmt::format("substr(line, {}, {})", second ? 4 : 1, tag.width)
                                                     : fmt::format("field({})", second ? 2 : 1);
      const std::string subject = is(Format::keyvalue) || random_.percent(40) ? "kind" : by_place;
      record.conditions.push_back(fmt::format("{} in ('{}')", subject, fmt::join(tag.texts, "', '")));
    }
    record.fields.push_back(tag);
  }

  void add_fields(RecordModel& record) {
    const std::size_t count = random_.between(1, random_.pick({1U, 3U, 5U, 12U}));
    for (std::size_t i = 0; i < count; ++i) {
      FieldModel field = make_field(random_, model_.format, fmt::format("f{}", i));
      if (is(Format::fixed) && random_.percent(8)) field.gap = random_.between(1, 70);
      if ((record.header || is(Format::keyvalue)) && random_.percent(30)) {
        field.label = random_.text({"Col ", "Caf\xC3\xA9.", "A.Rather.Long.Dotted.Name.Of.Something."}) + field.name;
        field.keys.set(record.header ? "column" : "key", field.label);
      }
      if (!record.header && !is(Format::keyvalue) && random_.percent(6)) {
        record.fields.push_back({.role = Role::filler, .width = random_.between(1, 9)});
      }
      record.fields.push_back(field);
    }
  }

  void adopt(std::size_t parent, std::size_t child) {
    model_.records[parent].children.push_back(child);
    model_.records[child].parents.push_back(parent);
  }

  void add_family(bool has_header) {
    const std::size_t first = model_.records.size();
    const std::size_t count = random_.percent(has_header ? 80 : 35) ? 1 : random_.between(2, 5);
    const std::size_t untagged = has_header || count == 1 || random_.percent(25) ? random_.below(count) : count;
    for (std::size_t i = 0; i < count; ++i) {
      RecordModel& record = add_record();
      record.header = has_header && i == untagged;
      record.exact = record.header && random_.percent(20);
      if (i != untagged || (record.header && random_.percent(10))) add_tag(record);
      add_fields(record);
      if (random_.percent(count > 1 ? 75 : 40)) record.fields.push_back(number_field(Role::amount, "amount"));
      record.fields.back().rest = (!record.header || record.exact) && !is(Format::keyvalue) && random_.percent(12);
      if (i == 0 || random_.percent(25)) {
        model_.root.children.push_back(first + i);
        continue;
      }
      const std::size_t parent = first + (random_.percent(50) ? i - 1 : random_.below(i));
      const std::size_t second = first + random_.below(i);
      adopt(parent, first + i);
      if (second != parent && random_.percent(30)) adopt(second, first + i);
    }
    for (std::size_t type = first; type < first + count; ++type) {
      const std::vector<std::size_t> children = model_.records[type].children;
      if (!children.empty() && random_.percent(50)) add_trailer(type, children[0]);
      if (!is(Format::keyvalue) || !random_.percent(50)) continue;
      RecordModel& pairs = add_record();
      pairs.other_keys = true;
      pairs.parents = {type};
    }
  }

  void add_intro() {
    model_.intro = model_.records.size();
    RecordModel& intro = add_record();
    const bool by_pattern = is(Format::keyvalue) || (!model_.unended && random_.percent(60));
    if (!by_pattern || random_.percent(30)) intro.keys.set("at", "first");
    if (!by_pattern) return add_fields(intro);
    intro.pattern_start = "Report  of";
    intro.fields = {{.name = "title", .width = 8}, {.name = "day", .type = Type::date, .formats = {"%Y%m%d"}}};
    intro.keys.set("pattern", "report of {title} {day:%Y%m%d}");
  }

  void add_trailer(std::optional<std::size_t> parent, std::size_t counted) {
    const std::size_t type = model_.records.size();
    RecordModel& trailer = add_record();
    trailer.counted = counted;
    if (!model_.unended && random_.percent(40)) {
      trailer.pattern_start = fmt::format("END{}", type);
      trailer.keys.set("pattern", trailer.pattern_start + " {n:int} {total:decimal(2)}");
    } else if (parent || is(Format::keyvalue) || random_.percent(75)) {
      add_tag(trailer);
    }
    const bool unmarked = trailer.pattern_start.empty() && trailer.fields.empty();
    const bool is_line = !is(Format::keyvalue) || !trailer.pattern_start.empty();
    if (unmarked || (!parent && is_line && random_.percent(25))) trailer.keys.set("at", "last");
    trailer.fields.push_back(number_field(Role::count, "n"));
    trailer.fields.push_back(number_field(Role::sum, "total"));
    if (parent) trailer.parents = {*parent};
    (parent ? model_.records[*parent] : model_.root).trailer = type;
  }

  void choose_lengths() {
    const auto extent = [](const RecordModel& record) { return widest(record.fields); };
    std::size_t& shared = model_.length;
    if (model_.unended || random_.percent(40)) {
      shared = extent(std::ranges::max(model_.records, {}, extent)) + random_.pick({0U, 0U, 3U});
      model_.keys.set("length", shared);
    }
    for (RecordModel& record : model_.records) {
      if (!record.pattern_start.empty()) continue;
      record.length = shared;
      if (!model_.unended && random_.percent(15))
        record.keys.set("length", record.length = extent(record) + random_.below(3));
    }
  }

  std::string structure_under(const RecordModel& record) {
    std::vector<std::string> choices;
    for (const std::size_t child : record.children) {
      choices.push_back(model_.records[child].name + ' ' + structure_under(model_.records[child]));
    }
    std::string text =
        choices.empty() ? "" : fmt::format("({}){}", fmt::join(choices, " | "), random_.pick({'*', '*', '+'}));
    return record.trailer ? text + ' ' + model_.records[*record.trailer].name + random_.text({"", "", "?"}) : text;
  }

  Random& random_;
  Model model_;
};

}  // namespace

void Keys::set(std::string_view key, std::string_view text) { set_json(key, json_text(text)); }

void Keys::set(std::string_view key, std::size_t number) { set_json(key, std::to_string(number)); }

void Keys::set(std::string_view key, const std::vector<std::string>& texts) {
  std::vector<std::string> items(texts.size());
  std::ranges::transform(texts, items.begin(), json_text);
  set_json(key, fmt::format("[{}]", fmt::join(items, ", ")));
}

void Keys::set(std::string_view key, const std::vector<Keys>& objects) {
  std::vector<std::string> items(objects.size());
  std::ranges::transform(objects, items.begin(), &Keys::json);
  set_json(key, fmt::format("[\n  {}]", fmt::join(items, ",\n  ")));
}

void Keys::set_json(std::string_view key, std::string_view json) {
  members_ += fmt::format("{}\"{}\": {}", members_.empty() ? "" : ", ", key, json);
}

Model make_model(Random& random) { return Designer{random}.design(); }

}  // namespace rowcall::reference
