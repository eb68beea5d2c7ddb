// Records, and where their fields stand.
#include <algorithm>

#include "layout/draft.hpp"
#include "layout/field.hpp"
#include "layout/placement.hpp"
#include "layout/reading.hpp"
#include "value/text.hpp"

namespace rowcall::detail {
namespace {

std::size_t text_width(const LayoutSpec& layout, std::string_view text) {
  return layout.positions == Positions::bytes ? text.size() : count_chars(text);
}

std::size_t width_of(const LayoutSpec& layout, const FieldSpec& spec, const Field& field, const Path& path) {
  const bool text = field.reading.type.kind == Type::text;
  if (spec.width) {
    if (*spec.width != rest_of_line) check_size(*spec.width, path / "width");
    for (const Value& value : field.is) {
      if (text && count_chars(std::get<std::string>(value)) > *spec.width) {
        (path / "is").fail("{} is wider than the field", detail::in_quotes(std::get<std::string>(value)));
      }
    }
    return *spec.width;
  }
  if (spec.is.empty() || !text) path.fail(R"("width" is missing; only an "is" of text implies it)");
  const std::size_t width = text_width(layout, spec.is.front());
  for (const std::string& tag : spec.is) {
    if (text_width(layout, tag) != width) (path / "is").fail(R"(the texts differ in length, so "width" is needed)");
    if (layout.positions == Positions::bytes && !is_ascii(tag) && to_lower(layout.encoding) != "utf-8") {
      (path / "is").fail(R"(the bytes of {} depend on the encoding, so "width" is needed)", detail::in_quotes(tag));
    }
  }
  return width;
}

class RecordCompiler {
 public:
  RecordCompiler(const LayoutSpec& layout, std::size_t index, Names& names)
      : layout_(layout), spec_(layout.records[index]), path_(record_path(index)), names_(names) {}

  RecordPlan compile() && {
    if (const auto key = misplaced_key(RecordSite{layout_.format, spec_})) key->fail(path_);
    record_.name = spec_.name;
    record_.at = spec_.at;
    record_.header = spec_.header;
    record_.other_keys = spec_.other_keys;
    if (spec_.length) check_size(*spec_.length, path_ / "length");
    if (spec_.pattern) {
      add_captures(*spec_.pattern, path_ / "pattern");
    } else {
      record_.length = spec_.length ? spec_.length : layout_.length;
      record_.ragged = spec_.ragged.value_or(layout_.ragged);
    }

    const Path fields = path_ / "fields";
    const std::size_t count = record_.fields.size() + spec_.fields.size();
    if (count > max_fields) fields.fail("a record has at most {} fields, not {}", max_fields, count);
    record_.fields.reserve(count);
    for (std::size_t i = 0; i < spec_.fields.size(); ++i) add_field(spec_.fields[i], fields[i]);
    check_reads_something();
    return std::move(record_);
  }

 private:
  void add_captures(const std::string& source, const Path& path) {
    record_.pattern = path.blame([&] { return expr::Pattern{source, inherited_reading(layout_)}; });
    for (const expr::Capture& capture : record_.pattern->captures()) {
      Field field;
      field.name = field.label = capture.name;
      field.reading = capture.reading;
      field.output = true;
      field.nullable = false;
      field.start = record_.fields.size();
      add(std::move(field), path);
    }
  }

  void add_field(const FieldSpec& spec, const Path& path) {
    if (!spec.expr && spec_.pattern) path.fail(R"(beside its captures, a "pattern" record has only "expr" fields)");
    if (!spec.expr && spec_.other_keys) path.fail(R"(a field of an "other_keys" record needs "expr", such as "key")");
    Field field = compile_field(layout_, &spec_, spec, path);
    if (!spec.expr) place(spec, field, path);
    if (!spec.expr) field.label = spec.column.value_or(spec.key.value_or(spec.name));
    const Field& added = add(std::move(field), path / "name");
    if (!spec.expr && (layout_.format == Format::keyvalue || spec_.header != Header::none)) {
      check_label(spec, added.label, path);
    }
  }

  const Field& add(Field field, const Path& path) {
    if (!field.name.empty()) {
      names_.add(field.name, record_.fields.size(), path);
      if (field.name.front() == '_' && (to_lower(field.name) == "_line" || to_lower(field.name) == "_parent_line")) {
        path.fail("{} is reserved for the column that joins parents and children", detail::in_quotes(field.name));
      }
    }
    field.output = field.output && !spec_.ignore;
    if (field.output) columns_.add(field.name, path);
    return record_.fields.emplace_back(std::move(field));
  }

  void place(const FieldSpec& spec, Field& field, const Path& path) {
    if (next_ == rest_of_line) path.fail(R"(no field can be read after one with "width": "rest")");
    if (layout_.format == Format::fixed) {
      place_fixed(spec, field, path);
    } else if (layout_.format == Format::delimited) {
      field.start = record_.extent++;
      field.width = spec.width.value_or(0);
      next_ = field.width;
    }
    reads_ = true;
  }

  void place_fixed(const FieldSpec& spec, Field& field, const Path& path) {
    if (spec.start) check_size(*spec.start, path / "start");
    field.start = spec.start ? *spec.start - 1 : next_;
    field.width = width_of(layout_, spec, field, path);
    const bool rest = field.width == rest_of_line;
    const std::size_t end = field.start + (rest ? 1 : field.width);
    if (record_.length && end > *record_.length) {
      path.fail("this field reaches position {}, but \"length\" is {}", end, *record_.length);
    }
    if (end > largest_max_record_bytes) path.fail("this field reaches position {}, which no record can", end);
    next_ = rest ? rest_of_line : end;
    record_.extent = std::max(record_.extent, next_);
  }

  void check_label(const FieldSpec& spec, const std::string& label, const Path& field) {
    const bool keyed = layout_.format == Format::keyvalue;
    const std::string_view key = keyed ? "key" : "column";
    const bool stated = spec.key || spec.column;
    if (!stated && spec.name.empty()) field.fail(R"(a field with no "name" needs a "{}" to be found by)", key);
    const Path path = field / (stated ? key : "name");
    if (trimmed(label, Trim::both) != label) path.fail("a {} is matched without blanks around it", key);
    if (keyed && (label.empty() || label.find(layout_.separator) != std::string::npos)) {
      path.fail("a key cannot be empty or hold the separator {}", detail::in_quotes(layout_.separator));
    }
    labels_.add(label, path);
  }

  // Such a record would reject every line that it takes.
  void check_reads_something() const {
    if (reads_ || spec_.ignore || spec_.pattern || spec_.other_keys || record_.length) return;
    if (spec_.header != Header::none) {
      if (spec_.fields.empty()) return;
      (path_ / "fields").fail(R"(list the header's columns too, or leave "fields" out to take them all as text)");
    }
    path_.fail(R"(this record reads nothing: give it a field with no "expr"{}, a "pattern", or "ignore": true)",
               layout_.format == Format::keyvalue ? "" : R"( (such as {"width": "rest"}))");
  }

  const LayoutSpec& layout_;
  const RecordSpec& spec_;
  Path path_;
  Names& names_;
  CaselessNames columns_{"column names"};
  CaselessNames labels_{layout_.format == Format::keyvalue ? "keys" : "header names"};
  RecordPlan record_;
  std::size_t next_ = 0;  // Fixed: where the field before ends. `rest_of_line` in any format after "rest".
  bool reads_ = false;
};

}  // namespace

void compile_records(Draft& draft) {
  Plan& plan = draft.plan;
  const std::size_t count = plan.spec.records.size();
  if (count == 0 || count > max_record_types) {
    (Path{} / "records").fail("a layout has from 1 to {} records, not {}", max_record_types, count);
  }
  draft.field_names.resize(count);
  plan.records.reserve(count);
  CaselessNames tables{"record names"};
  for (std::size_t i = 0; i < count; ++i) {
    const RecordSpec& spec = plan.spec.records[i];
    const Path name = record_path(i) / "name";
    draft.record_names.add(spec.name, i, name);
    tables.add(spec.name, name);
    if (spec.name == "file" || spec.name == "param") name.fail("\"{0}\" is reserved for {0}.NAME", spec.name);
    plan.records.push_back(RecordCompiler{plan.spec, i, draft.field_names[i]}.compile());
    if (spec.header == Header::none) continue;
    if (plan.header_record) (record_path(i) / "header").fail("only one record can have a header");
    plan.header_record = i;
  }
}

}  // namespace rowcall::detail
