#include "layout/read_spec.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "layout/binary.hpp"
#include "layout/json_value.hpp"
#include "layout/placement.hpp"
#include "layout/words.hpp"
#include "value/reading.hpp"

namespace rowcall::detail {
namespace {

using In = const JsonValue&;
template <class Target>
using Key = JsonValue::Key<Target>;

constexpr std::size_t language_version = 1;

void require(std::string_view key, const Keys& written, In object) {
  if (std::ranges::count(written, key) == 0) object.path().fail("\"{}\" is missing", key);
}

template <class Enum>
Enum read_word(In value) {
  return static_cast<Enum>(value.index_in(words_for(Enum{})));
}

Type read_type(In value) {
  std::array<std::string_view, static_cast<std::size_t>(Type::datetime) + 1> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = name_of(static_cast<Type>(i));
  return static_cast<Type>(value.index_in(names));
}

void read_sign(FieldSpec& field, In value) {
  field.overpunch = read_word<Overpunch>(value);
  field.has_sign = field.overpunch != Overpunch::none;
}

Storage read_storage(In value) {
  return static_cast<Storage>(1 + value.index_in(std::span<const std::string_view>{words_for(Storage{})}.subspan(1)));
}

std::size_t read_width(In value) { return value.is("rest") ? rest_of_line : value.count("a whole number or \"rest\""); }

Header read_header(In value) {
  if (value.is("exact")) return Header::exact;
  if (!value.is(Json::Kind::boolean)) value.expected("true, false or \"exact\"");
  return value.flag() ? Header::loose : Header::none;
}

char read_character(In value) {
  if (value.text().size() != 1) value.expected("one ASCII character");
  return value.text().front();
}

RejectLimit read_reject_limit(In value) {
  constexpr std::string_view forms = R"(a count, a share such as "2.5%" (to four decimals), or "unlimited")";
  if (value.is("unlimited")) return {RejectLimit::Kind::unlimited, 0};
  if (!value.is(Json::Kind::string)) return {RejectLimit::Kind::count, value.count(forms)};
  const std::string_view text = value.text();
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  if (number.empty() || text.substr(number.size()) != "%") value.expected(forms);
  Reading percent;
  percent.type = {Type::decimal, 4};
  const Value share = read_value(percent, number);
  if (!std::holds_alternative<Decimal>(share) || std::get<Decimal>(share).unscaled.high != 0) value.expected(forms);
  return {RejectLimit::Kind::parts_per_million, std::get<Decimal>(share).unscaled.low};
}

constexpr auto check_keys = std::to_array<Key<CheckSpec>>({
    {"name", [](CheckSpec& c, In v) { c.name = v.text(); }},
    {"rule", [](CheckSpec& c, In v) { c.rule = v.text(); }},
    {"level", [](CheckSpec& c, In v) { c.level = v.choice<Level>({"error", "warn", "off"}); }},
});

CheckSpec read_check(In value) {
  if (value.is(Json::Kind::string)) return {.rule = value.text()};
  if (!value.is(Json::Kind::object)) value.expected("an expression, or an object with a \"rule\"");
  CheckSpec check;
  require("rule", value.members(check, check_keys), value);
  return check;
}

RepeatSpec read_repeat(In value) {
  using Kind = RepeatSpec::Kind;
  if (value.is("rest")) return {.kind = Kind::rest};
  if (value.is(Json::Kind::string)) return {.kind = Kind::expression, .expression = value.text()};
  if (value.is(Json::Kind::boolean) && value.flag()) return {.kind = Kind::each};
  return {.times = value.count(R"(a count, an expression, "rest" or true)")};
}

// What a list of fields or records may hold depends on the other keys of its object, so it is read after them.
struct FieldDraft : FieldSpec {
  std::optional<JsonValue> field_list;
};

constexpr auto field_keys = std::to_array<Key<FieldDraft>>({
    {"name",
     [](FieldDraft& f, In v) {
       if (v.text().empty()) v.expected("a name (a filler has no \"name\" key)");
       f.name = v.text();
     }},
    {"type", [](FieldDraft& f, In v) { f.type = read_type(v); }},
    {"start", [](FieldDraft& f, In v) { f.start = v.count(); }},
    {"width", [](FieldDraft& f, In v) { f.width = read_width(v); }},
    {"column", [](FieldDraft& f, In v) { f.column = v.text(); }},
    {"key", [](FieldDraft& f, In v) { f.key = v.text(); }},
    {"is", [](FieldDraft& f, In v) { f.is = v.one_or_more(&JsonValue::scalar); }},
    {"expr", [](FieldDraft& f, In v) { f.expr = v.text(); }},
    {"scale", [](FieldDraft& f, In v) { f.scale = v.small_count(); }},
    {"implied", [](FieldDraft& f, In v) { f.implied = v.flag(); }},
    {"decimal_mark", [](FieldDraft& f, In v) { f.decimal_mark = v.text(); }},
    {"thousands_mark", [](FieldDraft& f, In v) { f.thousands_mark = v.text(); }},
    {"sign", [](FieldDraft& f, In v) { read_sign(f, v); }},
    {"format", [](FieldDraft& f, In v) { f.format = v.one_or_more(&JsonValue::text); }},
    {"utc", [](FieldDraft& f, In v) { f.utc = v.flag(); }},
    {"century_start", [](FieldDraft& f, In v) { f.century_start = v.small_count(); }},
    {"null", [](FieldDraft& f, In v) { f.null = v.one_or_more(&JsonValue::scalar); }},
    {"required", [](FieldDraft& f, In v) { f.required = v.flag(); }},
    {"default", [](FieldDraft& f, In v) { f.default_value = v.scalar(); }},
    {"on_error", [](FieldDraft& f, In v) { f.on_error = read_word<OnError>(v); }},
    {"trim", [](FieldDraft& f, In v) { f.trim = read_word<Trim>(v); }},
    {"duplicates", [](FieldDraft& f, In v) { f.duplicates = read_word<Duplicates>(v); }},
    {"output", [](FieldDraft& f, In v) { f.output = v.flag(); }},
    {"when", [](FieldDraft& f, In v) { f.when = v.text(); }},
    {"repeat", [](FieldDraft& f, In v) { f.repeat = read_repeat(v); }},
    {"fields", [](FieldDraft& f, In v) { f.field_list = v; }},
    {"where", [](FieldDraft& f, In v) { f.where = v.text(); }},
    {"storage", [](FieldDraft& f, In v) { f.storage = read_storage(v); }},
});

/// `record` is null for a param.
std::vector<FieldSpec> read_fields(In list, Format format, const RecordSpec* record, bool in_group = false) {
  return list.list([&](In value) {
    FieldDraft field;
    const Keys written = value.members(field, field_keys);
    if (const auto key = misplaced_key(FieldSite{format, record, field, in_group}, written)) key->fail(value.path());
    if (field.field_list) field.fields = read_fields(*field.field_list, format, record, true);
    return std::move(static_cast<FieldSpec&>(field));
  });
}

struct RecordDraft : RecordSpec {
  std::optional<JsonValue> field_list;
};

struct LayoutDraft : LayoutSpec {
  std::optional<JsonValue> record_list;
  std::optional<JsonValue> param_list;
};

constexpr auto record_keys = std::to_array<Key<RecordDraft>>({
    {"name", [](RecordDraft& r, In v) { r.name = v.text(); }},
    {"fields", [](RecordDraft& r, In v) { r.field_list = v; }},
    {"pattern", [](RecordDraft& r, In v) { r.pattern = v.text(); }},
    {"at", [](RecordDraft& r, In v) { r.at = v.choice({"first", "last"}, At::first); }},
    {"when", [](RecordDraft& r, In v) { r.when = v.text(); }},
    {"header", [](RecordDraft& r, In v) { r.header = read_header(v); }},
    {"parent", [](RecordDraft& r, In v) { r.parent = v.one_or_more(&JsonValue::text); }},
    {"where", [](RecordDraft& r, In v) { r.where = v.text(); }},
    {"ignore", [](RecordDraft& r, In v) { r.ignore = v.flag(); }},
    {"checks", [](RecordDraft& r, In v) { r.checks = v.list(read_check); }},
    {"other_keys", [](RecordDraft& r, In v) { r.other_keys = v.flag(); }},
    {"length", [](RecordDraft& r, In v) { r.length = v.count(); }},
    {"ragged", [](RecordDraft& r, In v) { r.ragged = v.flag(); }},
});

RecordSpec read_record(In value, Format format) {
  RecordDraft record;
  const Keys written = value.members(record, record_keys);
  require("name", written, value);
  if (const auto key = misplaced_key(RecordSite{format, record}, written)) key->fail(value.path());
  if (record.field_list) record.fields = read_fields(*record.field_list, format, &record);
  return std::move(static_cast<RecordSpec&>(record));
}

constexpr auto rdw_keys = std::to_array<Key<RdwSpec>>({
    {"little_endian", [](RdwSpec& r, In v) { r.little_endian = v.flag(); }},
    {"counts_itself", [](RdwSpec& r, In v) { r.counts_itself = v.flag(); }},
    {"blocks", [](RdwSpec& r, In v) { r.blocks = v.flag(); }},
});

constexpr auto continuation_keys = std::to_array<Key<ContinuationSpec>>({
    {"prefix",
     [](ContinuationSpec& c, In v) {
       if (!v.is(Json::Kind::null)) c.prefixes = v.one_or_more(&JsonValue::text);
     }},
    {"join", [](ContinuationSpec& c, In v) { c.join = v.text(); }},
    {"empty", [](ContinuationSpec& c, In v) { c.empty = v.text(); }},
});

void read_continuation(LayoutDraft& layout, In value) {
  ContinuationSpec continuation;
  require("prefix", value.members(continuation, continuation_keys), value);
  layout.continuation = std::move(continuation);
}

constexpr auto layout_keys = std::to_array<Key<LayoutDraft>>({
    {"format", [](LayoutDraft& l, In v) { l.format = read_word<Format>(v); }},
    {"records", [](LayoutDraft& l, In v) { l.record_list = v; }},
    {"structure", [](LayoutDraft& l, In v) { l.structure = v.text(); }},
    {"checks", [](LayoutDraft& l, In v) { l.checks = v.list(read_check); }},
    {"file_name", [](LayoutDraft& l, In v) { l.file_name = v.text(); }},
    {"params", [](LayoutDraft& l, In v) { l.param_list = v; }},
    {"encoding", [](LayoutDraft& l, In v) { l.encoding = v.text(); }},
    {"max_rejects", [](LayoutDraft& l, In v) { l.max_rejects = read_reject_limit(v); }},
    {"max_record_bytes", [](LayoutDraft& l, In v) { l.max_record_bytes = v.count(); }},
    {"comment", [](LayoutDraft& l, In v) { l.comment = v.text(); }},
    {"ragged", [](LayoutDraft& l, In v) { l.ragged = v.flag(); }},
    {"decimal_mark", [](LayoutDraft& l, In v) { l.decimal_mark = v.text(); }},
    {"thousands_mark", [](LayoutDraft& l, In v) { l.thousands_mark = v.text(); }},
    {"century_start", [](LayoutDraft& l, In v) { l.century_start = v.small_count(); }},
    {"length", [](LayoutDraft& l, In v) { l.length = v.count(); }},
    {"positions", [](LayoutDraft& l, In v) { l.positions = read_word<Positions>(v); }},
    {"framing", [](LayoutDraft& l, In v) { l.framing = read_word<Framing>(v); }},
    {"rdw", [](LayoutDraft& l, In v) { v.members(l.rdw, rdw_keys); }},
    {"header_bytes", [](LayoutDraft& l, In v) { l.header_bytes = v.count(); }},
    {"footer_bytes", [](LayoutDraft& l, In v) { l.footer_bytes = v.count(); }},
    {"delimiter", [](LayoutDraft& l, In v) { l.delimiter = v.text(); }},
    {"quote",
     [](LayoutDraft& l, In v) { l.quote = v.is(Json::Kind::null) ? std::nullopt : std::optional{read_character(v)}; }},
    {"escape", [](LayoutDraft& l, In v) { l.escape = read_character(v); }},
    {"multiline", [](LayoutDraft& l, In v) { l.multiline = v.flag(); }},
    {"separator", [](LayoutDraft& l, In v) { l.separator = v.text(); }},
    {"blank_lines", [](LayoutDraft& l, In v) { l.blank_lines = v.count(); }},
    {"version", [](LayoutDraft&, In) {}},  // See `check_version`.
    {"$schema", [](LayoutDraft&, In v) { v.text(); }},
    {"continuation", read_continuation},
    {"terminator", [](LayoutDraft& l, In v) { l.terminator = v.text(); }},
    {"set_separator", [](LayoutDraft& l, In v) { l.set_separator = v.text(); }},
    {"set_start", [](LayoutDraft& l, In v) { l.set_start = v.text(); }},
    {"set_end", [](LayoutDraft& l, In v) { l.set_end = v.text(); }},
});

// Before any other key, because a newer version explains keys that are unknown here.
void check_version(const Json& json, In root) {
  const auto member = std::ranges::find(json.items, "version", &Json::key);
  if (member == json.items.end()) return;
  const JsonValue version{*member, &root};
  if (version.count() != language_version) {
    version.path().fail("this rowcall reads version {} of the layout language, not {}", language_version, member->text);
  }
}

}  // namespace

LayoutSpec read_spec(std::string_view json) {
  const Json tree = parse_json_object(json);
  const JsonValue root{tree};
  check_version(tree, root);
  LayoutDraft layout;
  const Keys written = root.members(layout, layout_keys);
  require("format", written, root);
  require("records", written, root);
  if (const auto key = misplaced_key(layout, written)) key->fail(root.path());
  if (layout.param_list) layout.params = read_fields(*layout.param_list, layout.format, nullptr);
  if (layout.record_list)
    layout.records = layout.record_list->list([&](In v) { return read_record(v, layout.format); });
  if (layout.positions == Positions::chars && std::ranges::count(written, "positions") != 0 && is_binary(layout))
    (root.path() / "positions").fail("a binary file is cut before it is decoded, so its positions are bytes");
  return std::move(static_cast<LayoutSpec&>(layout));
}

}  // namespace rowcall::detail
