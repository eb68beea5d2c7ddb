// One record by itself: its type, its shape and its values.
#include <algorithm>

#include "file.hpp"
#include "value/text.hpp"

namespace rowcall::reference {
namespace {

bool is_text(const Field& field) { return field.reading.type.kind == Type::text; }
bool is_read(const Field& field) { return !field.formula && (!field.name.empty() || !field.is.empty()); }
bool is_header_record(const File& file, std::size_t type) { return file.plan.header_record == type; }

std::vector<std::size_t> places_of(const File& file, const Record& record, Positions positions) {
  return file.document.places(file.begin(record), file.end(record), positions);
}

std::string_view cut(const File& file, std::span<const std::size_t> places, std::size_t start, std::size_t width) {
  const std::size_t size = places.size() - 1;
  start = std::min(start, size);
  return file.document.between(places[start], places[start + std::min(width, size - start)]);
}

std::optional<std::vector<Piece>> captures_of(const File& file, const Record& record, const expr::Pattern& pattern) {
  std::string_view text = file.text(record);
  while (file.plan.spec.format == Format::delimited) {
    while (!text.ends_with(file.delimiter) && (text.ends_with(' ') || text.ends_with('\t'))) text.remove_suffix(1);
    if (!text.ends_with(file.delimiter)) break;
    text.remove_suffix(file.delimiter.size());
  }
  std::vector<Span> found(pattern.captures().size());
  const std::string_view bare = trimmed(text);
  const auto quote = file.plan.spec.format == Format::delimited ? file.plan.spec.quote : std::nullopt;
  if (quote && bare.starts_with(*quote) && bare.find(*quote, 1) == bare.size() - 1 &&
      pattern.match(bare.substr(1, bare.size() - 2), found)) {
    text = bare.substr(1, bare.size() - 2);
  }
  if (!pattern.match(text, found)) return {};
  std::vector<Piece> pieces;
  for (const Span span : found) {
    const auto begin = static_cast<std::size_t>(text.data() - file.document.text.data()) + span.begin;
    pieces.push_back({std::string{span.in(text.data())}, false, begin});
  }
  return pieces;
}

Piece delimited_piece(const File& file, const Record& record, std::size_t type, const Field& field) {
  const bool named = is_header_record(file, type) && file.header && file.header->good;
  const auto column = named ? column_of(file.header->names, field) : field.start;
  if (!column || *column >= record.pieces.size()) return {{}, false, file.end(record)};
  const Piece& piece = record.pieces[*column];
  if (field.width != rest_of_line || *column + 1 == record.pieces.size()) return piece;
  const std::string_view rest = file.document.between(*piece.begin, file.end(record));
  // Where the delimiter is a blank, the rest may be one quoted value with padding.
  const auto is_filled = [](const Piece& other) { return other.quoted || !is_blank(other.text); };
  const std::span others = std::span{record.pieces}.subspan(*column);
  if (is_blank(file.delimiter) && std::ranges::count_if(others, is_filled) == 1) {
    if (const Piece& only = *std::ranges::find_if(others, is_filled); only.quoted) return only;
  }
  return {std::string{rest}, false, piece.begin};
}

Piece keyed_piece(const File& file, const Record& record, const Field& field) {
  Piece piece;
  for (const Pair& pair : record.pairs) {
    if (!same_name(pair.key, field.label)) continue;
    piece = {pair.value, false, file.document.lines[pair.line].begin};
    if (field.duplicates != Duplicates::last) break;
  }
  return piece;
}

/// One for each field; empty where the field is not there.
std::vector<Piece> pieces_of(const File& file, const Record& record, std::size_t type) {
  const RecordPlan& plan = file.plan.records[type];
  std::vector<Piece> pieces;
  if (plan.pattern) {
    pieces = captures_of(file, record, *plan.pattern).value();
  } else if (file.plan.spec.format == Format::fixed) {
    const auto places = places_of(file, record, file.plan.spec.positions);
    for (const Field& field : plan.fields) pieces.push_back({std::string{cut(file, places, field.start, field.width)}});
  } else {
    const bool keyed = file.plan.spec.format == Format::keyvalue;
    for (const Field& field : plan.fields) {
      pieces.push_back(keyed ? keyed_piece(file, record, field) : delimited_piece(file, record, type, field));
    }
  }
  pieces.resize(plan.fields.size());
  return pieces;
}

std::string_view less_padding(std::string_view text) {
  return text.substr(0, text.find_last_not_of(std::string_view{" \t\0", 3}) + 1);
}

Cell read_cell(const File& file, const Field& field, const Piece& piece) {
  const std::string_view unpadded = file.plan.spec.format == Format::fixed ? less_padding(piece.text) : piece.text;
  const bool quoted_text = piece.quoted && is_text(field);
  const std::string_view bare =
      !is_text(field) ? stripped(unpadded) : trimmed(unpadded, quoted_text ? field.quoted_trim : Trim::both);
  if (std::ranges::count(field.nulls, bare) > 0) return {};
  if (quoted_text) return Cell{std::string{bare}};
  if (is_text(field)) {
    const bool keeps_right = field.trim == Trim::left || field.trim == Trim::none;
    return bare.empty() ? Cell{} : Cell{std::string{trimmed(keeps_right ? piece.text : unpadded, field.trim)}};
  }
  if (bare.empty()) return {};
  const Value value = detail::read_value(field.reading, bare);
  return value.index() == 0 ? Cell{State::unreadable} : Cell{value};
}

void read_cells(const File& file, Record& record) {
  const std::vector<Field>& fields = file.plan.records[*record.type].fields;
  const std::vector<Piece> pieces = pieces_of(file, record, *record.type);
  record.cells.assign(fields.size(), {});
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!is_read(fields[i])) continue;
    record.cells[i] = read_cell(file, fields[i], pieces[i]);
    settle(fields[i], record.cells[i], record, pieces[i].begin);
  }
}

bool holds_a_key(const RecordPlan& plan, const Record& record) {
  return std::ranges::any_of(record.pairs, [&](const Pair& pair) {
    return std::ranges::any_of(plan.fields, [&](const Field& f) { return !f.formula && same_name(f.label, pair.key); });
  });
}

bool only_filler_between(const File& file, std::size_t from, std::size_t to) {
  while (from < to && (file.is_blank_line(from) || file.is_comment(from)) && !file.is_too_long(from)) ++from;
  return from == to;
}

bool takes(const File& file, std::size_t type, Record record) {
  const RecordPlan& plan = file.plan.records[type];
  if (plan.other_keys) return false;
  if (plan.at == At::first && !only_filler_between(file, 0, record.first)) return false;
  if (plan.at == At::last && !only_filler_between(file, record.last + 1, file.document.lines.size())) return false;
  if (plan.pattern && !(record.pairs.empty() && captures_of(file, record, *plan.pattern))) return false;
  if (!plan.pattern && file.plan.spec.format == Format::keyvalue && !holds_a_key(plan, record)) return false;
  for (const detail::TextTest& test : plan.text_tests) {
    const auto found = cut(file, places_of(file, record, Positions::chars), test.start, test.texts[0].size());
    if (std::ranges::count(test.texts, found) == 0) return false;
  }
  const std::vector<Piece> pieces = pieces_of(file, record, type);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Field& field = plan.fields[i];
    if (!field.is.empty() && std::ranges::count(field.is, read_cell(file, field, pieces[i]).value) == 0) return false;
  }
  if (!plan.when) return true;
  record.type = type;
  read_cells(file, record);
  return is_true(evaluate(file, *plan.when, record));
}

void check_fixed_shape(const File& file, const RecordPlan& plan, Record& record) {
  const auto places = places_of(file, record, file.plan.spec.positions);
  const std::size_t size = places.size() - 1;
  const bool overruns = !less_padding(cut(file, places, plan.length.value_or(plan.extent), rest_of_line)).empty();
  if (overruns || (plan.length && !plan.ragged && size != *plan.length)) record.fail(Code::length);
  for (const Field& field : plan.fields) {
    if (field.formula || field.name.empty() || is_text(field) || field.width == rest_of_line || plan.ragged) continue;
    const bool cut_short = size < field.start + field.width;
    if (cut_short && !is_blank(cut(file, places, field.start, field.width))) record.fail(Code::length, field.name);
  }
  for (const Field& field : plan.fields) {
    if (field.formula || field.name.empty()) continue;
    if (!detail::is_utf8(cut(file, places, field.start, field.width))) record.fail(Code::encoding, field.name);
  }
}

void check_delimited_shape(const File& file, const RecordPlan& plan, Record& record) {
  const std::size_t width = file.width_of(*record.type);
  const std::size_t named = is_header_record(file, *record.type) ? file.header->names.size() : width;
  if (record.pieces.size() >= width && std::ranges::count(plan.fields, rest_of_line, &Field::width) > 0) return;
  for (std::size_t i = named; i < record.pieces.size(); ++i) {
    const Piece& extra = record.pieces[i];
    if (extra.quoted ? !extra.text.empty() : !is_blank(extra.text)) record.fail(Code::field_count, {}, extra.begin);
  }
  if (record.pieces.size() != width && !plan.ragged) record.fail(Code::field_count, {}, file.end(record));
}

void check_keys(const File& file, const RecordPlan& plan, Record& record) {
  for (auto pair = record.pairs.begin(); pair != record.pairs.end(); ++pair) {
    const auto same_key = [&](const Pair& other) { return same_name(other.key, pair->key); };
    for (const Field& field : plan.fields) {
      if (field.formula || field.duplicates != Duplicates::reject || !same_name(field.label, pair->key)) continue;
      if (std::none_of(record.pairs.begin(), pair, same_key)) continue;
      record.fail(Code::duplicate_key, field.name, file.document.lines[pair->line].begin);
    }
  }
}

}  // namespace

void check_shape(const File& file, const RecordPlan& plan, Record& record) {
  switch (file.plan.spec.format) {
    case Format::fixed: return check_fixed_shape(file, plan, record);
    case Format::delimited: return check_delimited_shape(file, plan, record);
    case Format::keyvalue: return check_keys(file, plan, record);
  }
}

bool same_name(std::string_view left, std::string_view right) {
  return detail::to_lower(left) == detail::to_lower(right);
}

std::optional<std::size_t> recognise(const File& file, const Record& record) {
  for (const bool catch_all : {false, true}) {
    for (std::size_t type = 0; type < file.plan.records.size(); ++type) {
      if (file.plan.records[type].catch_all == catch_all && takes(file, type, record)) return type;
    }
  }
  return {};
}

bool matches_a_pattern(const File& file, std::size_t line) {
  return std::ranges::any_of(file.plan.records, [&](const RecordPlan& plan) {
    return plan.pattern && captures_of(file, {line, line}, *plan.pattern);
  });
}

void settle(const Field& field, Cell& cell, Record& record, Place place) {
  if (failed(cell.state) && field.on_error == OnError::null) {
    cell = {};
    record.forgiven.push_back({Code::value, field.name, place});
  }
  if (failed(cell.state)) record.fail(Code::value, field.name, place);
  if (cell.state == State::null) cell = Cell{field.fallback};
  if (cell.state == State::null && field.required) record.fail(Code::required, field.name, place);
}

void read_as(const File& file, Record& record, std::size_t type) {
  const RecordPlan& plan = file.plan.records[type];
  record.type = type;
  record.unread = is_header_record(file, type) && !(file.header && file.header->good);
  if (plan.pattern) record.fault.reset();
  if (!plan.pattern && plan.table && !record.unread) check_shape(file, plan, record);
  const Place undecoded = file.document.first_undecoded(file.begin(record), file.end(record));
  const bool misshapen = record.fault || record.unread || (undecoded && file.plan.spec.format == Format::fixed);
  if (undecoded) record.fault = Fault{Code::encoding, {}, undecoded};
  read_cells(file, record);
  for (std::size_t i = 0; i < plan.fields.size(); ++i) {
    if (misshapen || (undecoded && is_text(plan.fields[i]))) record.cells[i] = Cell{State::unreadable};
  }
  if (misshapen) record.forgiven.clear();
}

void read_record(const File& file, Record& record) {
  if (const auto type = recognise(file, record)) return read_as(file, record, *type);
  const Place undecoded = file.document.first_undecoded(file.begin(record), file.end(record));
  if (undecoded) record.fault = Fault{Code::encoding, {}, undecoded};
  record.fail(Code::unknown_record);
}

}  // namespace rowcall::reference
