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
  if (!pattern.match(text, found)) return {};
  std::vector<Piece> pieces;
  for (const Span span : found) pieces.push_back({std::string{span.in(text.data())}});
  return pieces;
}

Piece delimited_piece(const File& file, const Record& record, std::size_t type, const Field& field) {
  const auto place = is_header_record(file, type) ? column_of(file.header, field) : field.start;
  if (!place || *place >= record.pieces.size()) return {};
  const Piece& piece = record.pieces[*place];
  if (field.width != rest_of_line) return piece;
  return {std::string{file.document.between(piece.begin, file.end(record))}};
}

Piece keyed_piece(const Record& record, const Field& field) {
  Piece piece;
  for (const Pair& pair : record.pairs) {
    if (!same_name(pair.key, field.label)) continue;
    piece.text = pair.value;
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
      pieces.push_back(keyed ? keyed_piece(record, field) : delimited_piece(file, record, type, field));
    }
  }
  pieces.resize(plan.fields.size());
  return pieces;
}

std::string_view less_padding(std::string_view text) {
  return text.substr(0, text.find_last_not_of(std::string_view{" \t\0", 3}) + 1);
}

Cell read_cell(const File& file, const Field& field, const Piece& piece) {
  const Trim trim = !is_text(field) ? Trim::both : piece.quoted ? field.quoted_trim : field.trim;
  std::string_view text = piece.text;
  if (file.plan.spec.format == Format::fixed && (trim == Trim::right || trim == Trim::both)) text = less_padding(text);
  text = is_text(field) ? trimmed(text, trim) : stripped(text);
  if (is_blank(text) && !(piece.quoted && is_text(field))) return {};
  if (std::ranges::count(field.nulls, text) > 0) return {};
  if (!detail::is_utf8(text)) return Cell{State::unreadable};
  if (is_text(field)) return Cell{std::string{text}};
  const Value value = detail::read_value(field.reading, text);
  return value.index() == 0 ? Cell{State::unreadable} : Cell{value};
}

void read_cells(const File& file, Record& record) {
  const std::vector<Field>& fields = file.plan.records[*record.type].fields;
  const std::vector<Piece> pieces = pieces_of(file, record, *record.type);
  record.cells.assign(fields.size(), {});
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!is_read(fields[i])) continue;
    record.cells[i] = read_cell(file, fields[i], pieces[i]);
    settle(fields[i], record.cells[i], record);
  }
}

bool holds_a_key(const RecordPlan& plan, const Record& record) {
  return std::ranges::any_of(record.pairs, [&](const Pair& pair) {
    return std::ranges::any_of(plan.fields, [&](const Field& f) { return !f.formula && same_name(f.label, pair.key); });
  });
}

bool only_filler_between(const File& file, std::size_t from, std::size_t to) {
  while (from < to && (file.is_blank_line(from) || file.is_comment(from))) ++from;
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
  for (const Field& field : plan.fields) {
    if (field.formula || field.name.empty()) continue;
    if (!detail::is_utf8(cut(file, places, field.start, field.width))) record.fail(Code::encoding, field.name);
  }
  if (plan.length && !plan.ragged) {
    if (size != *plan.length) record.fail(Code::length);
    return;
  }
  if (!less_padding(cut(file, places, plan.length.value_or(plan.extent), rest_of_line)).empty()) {
    record.fail(Code::length);
  }
  for (const Field& field : plan.fields) {
    const Type kind = field.reading.type.kind;
    if (field.formula || field.name.empty() || kind == Type::text || field.width == rest_of_line) continue;
    const bool cut_short = size < field.start + field.width;
    if (cut_short && !is_blank(cut(file, places, field.start, field.width))) record.fail(Code::length, field.name);
  }
}

void check_delimited_shape(const File& file, const RecordPlan& plan, Record& record) {
  const std::size_t width = is_header_record(file, *record.type) ? file.header.size() : plan.extent;
  const bool endless = std::ranges::count(plan.fields, rest_of_line, &Field::width) > 0;
  if (record.pieces.size() < width && !plan.ragged) record.fail(Code::field_count);
  for (std::size_t i = width; i < record.pieces.size() && !endless; ++i) {
    if (!plan.ragged || !is_blank(record.pieces[i].text)) record.fail(Code::field_count);
  }
}

void check_keys(const RecordPlan& plan, Record& record) {
  for (const Field& field : plan.fields) {
    if (field.formula || field.duplicates != Duplicates::reject) continue;
    const auto is_its_key = [&](const Pair& pair) { return same_name(pair.key, field.label); };
    if (std::ranges::count_if(record.pairs, is_its_key) > 1) record.fail(Code::duplicate_key, field.name);
  }
}

void check_shape(const File& file, const RecordPlan& plan, Record& record) {
  if (plan.pattern) return;
  switch (file.plan.spec.format) {
    case Format::fixed: return check_fixed_shape(file, plan, record);
    case Format::delimited: return check_delimited_shape(file, plan, record);
    case Format::keyvalue: return check_keys(plan, record);
  }
}

}  // namespace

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

void settle(const Field& field, Cell& cell, Record& record) {
  if (failed(cell.state) && field.on_error == OnError::null) {
    cell = {};
    record.forgiven.push_back(field.name);
  }
  if (failed(cell.state)) record.fail(Code::value, field.name);
  if (cell.state == State::null) cell = Cell{field.fallback};
  if (cell.state == State::null && field.required) record.fail(Code::required, field.name);
}

void read_as(const File& file, Record& record, std::size_t type) {
  const RecordPlan& plan = file.plan.records[type];
  record.type = type;
  if (plan.pattern) record.fault.reset();
  check_shape(file, plan, record);
  const bool misshapen = record.fault.has_value();
  const bool decodes = file.document.decodes(file.begin(record), file.end(record));
  if (!decodes) record.fault = Fault{Code::encoding};
  read_cells(file, record);
  for (std::size_t i = 0; i < plan.fields.size(); ++i) {
    const bool garbled = !decodes && (file.plan.spec.format == Format::fixed || is_text(plan.fields[i]));
    if (misshapen || garbled) record.cells[i] = Cell{State::unreadable};
  }
  if (misshapen || !decodes) record.forgiven.clear();
}

void read_record(const File& file, Record& record) {
  if (const auto type = recognise(file, record)) return read_as(file, record, *type);
  if (!file.document.decodes(file.begin(record), file.end(record))) record.fault = Fault{Code::encoding};
  record.fail(Code::unknown_record);
}

}  // namespace rowcall::reference
