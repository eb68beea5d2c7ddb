#include "engine/line_filter.hpp"

#include <algorithm>
#include <string>
#include <variant>

namespace rowcall::detail {
namespace {

std::uint8_t byte_of(char byte) { return static_cast<std::uint8_t>(byte); }

/// Does each value of the field start its line, as visible ASCII, when the line starts with no blank or quote?
bool leads_line(const Plan& plan, const RecordPlan& record, const Field& field) {
  const auto visible = [](const Value& value) {
    const auto* const text = std::get_if<std::string>(&value);
    return text != nullptr &&
           std::ranges::all_of(*text, [](char byte) { return static_cast<signed char>(byte) > ' '; }) && !text->empty();
  };
  return plan.spec.format != Format::keyvalue && record.header == Header::none && !record.pattern &&
         !field.is.empty() && field.start == 0 && field.nulls.empty() && field.fallback.index() == 0 &&
         std::ranges::all_of(field.is, visible);
}

}  // namespace

LineFilter::LineFilter(const Plan& plan, const Dialect& dialect, std::string_view header, Kind rest) {
  const bool delimited = plan.spec.format == Format::delimited;
  for (const char byte : {' ', '\t', '\r', '\n', delimited ? dialect.delimiter[0] : ' '})
    may_be_blank_[byte_of(byte)] = 1;
  if (!dialect.comment.empty()) let_through(dialect.comment);
  if (!header.empty()) {
    let_through(header);
    let_through("\xEF\xBB");  // Of a second file's byte-order mark.
  }
  for (const RecordPlan& record : plan.records) {
    if (!record.pattern) continue;
    let_through(record.pattern->prefix());
    if (delimited && dialect.quote) let_through(std::string{* dialect.quote} += record.pattern->prefix());
  }
  decide_by_tags(plan, dialect, rest);
}

void LineFilter::let_through(std::string_view prefix) {
  const auto bit = static_cast<std::uint8_t>(1U << (prefixes_++ % 8));
  const auto mark = [&](std::array<std::uint8_t, 256>& table, std::size_t at) {
    if (at < prefix.size()) {
      table[byte_of(prefix[at])] |= bit;
      table[byte_of(chars::upper(prefix[at]))] |= bit;
    } else {
      for (std::uint8_t& bits : table) bits |= bit;
    }
  };
  mark(first_, 0);
  mark(second_, 1);
}

/// From the last record type to the first, so that an earlier one has the last word.
void LineFilter::decide_by_tags(const Plan& plan, const Dialect& dialect, Kind rest) {
  kinds_.fill(rest);
  bool any_tag = false;
  for (std::size_t type = plan.records.size(); type-- > 0;) {
    const RecordPlan& record = plan.records[type];
    if (record.catch_all || record.pattern || record.repeat) continue;
    const auto tag =
        std::ranges::find_if(record.fields, [&](const Field& field) { return leads_line(plan, record, field); });
    const auto test = std::ranges::find(record.text_tests, 0, &TextTest::start);
    if (tag != record.fields.end()) {
      const bool decides = tag->width == 1 && stands_first(plan, record, *tag) && !has_tests_besides(record, *tag);
      for (const Value& value : tag->is)
        kinds_[byte_of(std::get<std::string>(value)[0])] = decides ? static_cast<Kind>(type) : kinds::undecided;
      any_tag = true;
    } else if (test != record.text_tests.end()) {
      for (const std::string& text : test->texts) kinds_[byte_of(text[0])] = kinds::undecided;
    } else {
      kinds_.fill(kinds::undecided);
    }
  }
  if (any_tag && plan.spec.format == Format::delimited && dialect.quote)
    kinds_[byte_of(*dialect.quote)] = kinds::undecided;
  for (std::size_t byte = 0; byte < kinds_.size(); ++byte) {
    if ((may_be_blank_[byte] | first_[byte]) != 0) kinds_[byte] = kinds::undecided;
  }
}

bool stands_first(const Plan& plan, const RecordPlan& record, const Field& tag) {
  return plan.spec.format == Format::fixed && leads_line(plan, record, tag) &&
         std::ranges::all_of(tag.is,
                             [&](const Value& value) { return std::get<std::string>(value).size() == tag.width; });
}

bool has_tests_besides(const RecordPlan& record, const Field& tag) {
  return record.at != At::anywhere || record.when || !record.text_tests.empty() ||
         std::ranges::any_of(record.fields, [&](const Field& field) { return !field.is.empty() && &field != &tag; });
}

}  // namespace rowcall::detail
