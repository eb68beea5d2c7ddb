#include "expr/tree_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>
#include <span>
#include <utility>

#include <rowcall/limits.hpp>

#include "expr/literal.hpp"
#include "value/reading.hpp"
#include "value/text.hpp"

namespace rowcall::expr {
namespace {

constexpr std::pair<std::string_view, ValueType> type_names[] = {
    {"text", {Type::text}},          {"varchar", {Type::text}},
    {"char", {Type::text}},          {"string", {Type::text}},
    {"int", {Type::integer}},        {"integer", {Type::integer}},
    {"bigint", {Type::integer}},     {"smallint", {Type::integer}},
    {"decimal", {Type::decimal}},    {"numeric", {Type::decimal}},
    {"float", {Type::floating}},     {"double", {Type::floating}},
    {"real", {Type::floating}},      {"bool", {Type::boolean}},
    {"boolean", {Type::boolean}},    {"date", {Type::date}},
    {"time", {Type::time}},          {"datetime", {Type::datetime}},
    {"timestamp", {Type::datetime}}, {"timestamptz", {Type::datetime, 0, true}},
};

std::optional<ValueType> type_named(std::string_view word) {
  const std::string lower = detail::to_lower(word);
  for (const auto& [name, type] : type_names) {
    if (name == lower) return type;
  }
  return {};
}

/// A token less its quotes, if it has any. A doubled quote stands for one.
std::string unquote(std::string_view token) {
  const char quote = token.front();
  if (quote != '\'' && quote != '"') return std::string{token};
  std::string text;
  for (std::size_t i = 1; i + 1 < token.size(); i += token[i] == quote ? 2 : 1) text += token[i];
  return text;
}

}  // namespace

TreeBuilder::TreeBuilder(std::string_view text) : text_(text), token_(text.substr(0, 0)) {
  if (text.size() > std::numeric_limits<std::uint32_t>::max()) throw SourceError("the expression is too long");
}

Span TreeBuilder::token_span() const {
  const auto begin = static_cast<std::uint32_t>(token_.data() - text_.data());
  return {begin, begin + static_cast<std::uint32_t>(token_.size())};
}

void TreeBuilder::fail(std::string_view message) const { throw error_at(token_span().begin, message); }

void TreeBuilder::expected(std::string_view what, const char* place) const {
  const auto offset = static_cast<std::size_t>(place - text_.data());
  const std::string found = offset == text_.size() ? "the end" : detail::in_quotes(text_.substr(offset));
  throw error_at(offset, fmt::format("expected {}, found {}", what, found));
}

Node& TreeBuilder::leaf(Node::Kind kind) {
  Node& node = finished_.emplace_back(Finished{}).node;
  node.kind = kind;
  node.source = token_span();
  return node;
}

Value TreeBuilder::read_number() const {
  if (token_.find_first_of("eE") != std::string_view::npos) {
    const Value number = read_as({Type::floating}, token_);
    if (number.index() == 0) fail(fmt::format("{} is out of a float's range", detail::in_quotes(token_)));
    return number;
  }
  const Value number = read_exact_number(token_);
  if (number.index() == 0) fail("the number has more than 38 digits: an exponent (e0) makes it a float");
  return number;
}

void TreeBuilder::number() {
  Node& node = leaf(Node::Kind::literal);
  node.value = read_number();
  node.type = type_of(node.value);
}

void TreeBuilder::text() { leaf(Node::Kind::literal).value = unquote(token_); }

void TreeBuilder::truth_or_null() {
  Node& node = leaf(Node::Kind::literal);
  if (const std::string word = detail::to_lower(token_); word != "null") node.value = word == "true";
  node.type = type_of(node.value);
}

void TreeBuilder::star() { leaf(Node::Kind::star); }

void TreeBuilder::name() {
  if (token_ == "\"\"") fail("a name cannot be empty; text goes in single quotes");
  leaf(Node::Kind::name).name = unquote(token_);
}

void TreeBuilder::qualify() {
  Node& node = finished_.back().node;
  node.qualifier = std::exchange(node.name, unquote(token_));
  node.source.end = token_span().end;
}

void TreeBuilder::typed_text() {
  Node& node = finished_.back().node;
  node.kind = Node::Kind::literal;
  node.type = type_named(std::exchange(node.name, {})).value();
  node.source.end = token_span().end;
  std::string why;
  node.value = read_as(node.type, unquote(token_), &why);
  if (node.value.index() == 0 && node.type.kind == Type::datetime) {
    node.type.utc = true;  // It may have an offset.
    node.value = read_as(node.type, unquote(token_));
  }
  if (node.value.index() == 0) fail(why);
}

void TreeBuilder::open(Node::Kind kind, std::string_view name) {
  Open& opened = open_.emplace_back(Open{});
  opened.first_argument = finished_.size();
  opened.node.kind = kind;
  opened.node.name = detail::to_lower(name.empty() ? token_ : name);
  opened.node.source = token_span();
}

void TreeBuilder::open_after(Node::Kind kind, std::string_view name) {
  open(kind, name);
  --open_.back().first_argument;
  open_.back().node.source = finished_.back().node.source;
}

void TreeBuilder::close() {
  Finished parent{std::move(open_.back().node)};
  const std::size_t first = open_.back().first_argument;
  open_.pop_back();
  for (Finished& child : std::span{finished_}.subspan(first)) {
    parent.height = std::max(parent.height, child.height + 1);
    parent.node.arguments.push_back(std::move(child.node));
  }
  if (parent.height - 1 > max_expression_chain) {
    fail(fmt::format(
        "more than {} operations are chained (max_expression_chain): group them in parentheses, or use several fields",
        max_expression_chain));
  }
  parent.node.source.end = token_span().end;
  finished_.resize(first);
  finished_.push_back(std::move(parent));
}

void TreeBuilder::close_group() {
  finished_.back().node.source = {open_.back().node.source.begin, token_span().end};
  open_.pop_back();
}

void TreeBuilder::rename(std::string_view name) { open_.back().node.name = name; }

void TreeBuilder::interval_unit() { open_.back().node.qualifier = detail::to_lower(token_); }

void TreeBuilder::type_name() {
  const std::optional<ValueType> type = type_named(token_);
  if (!type) expected("a type (text, int, decimal(2), float, bool, date, time or datetime)", token_.data());
  open_.back().node.type = *type;
  type_parameters_.clear();
}

void TreeBuilder::type_parameter() {
  int number = std::numeric_limits<int>::max();  // Stays so if the digits do not fit.
  std::from_chars(token_.data(), token_.data() + token_.size(), number);
  type_parameters_.push_back(number);
}

void TreeBuilder::close_cast() {
  Node& node = open_.back().node;
  if (node.type.kind == Type::decimal) {
    if (type_parameters_.empty()) fail("a decimal needs its scale, such as decimal(2)");
    const int digits = type_parameters_.size() == 2 ? type_parameters_.front() : max_decimal_digits;
    const int scale = type_parameters_.back();
    if (digits < 1 || digits > max_decimal_digits || scale > digits) {
      fail("a decimal has 1 to 38 digits, and its scale is no more than that");
    }
    node.type.scale = static_cast<std::uint8_t>(scale);
    if (digits < max_decimal_digits) node.value = std::int64_t{digits};
  } else if (type_parameters_.size() > (node.type.kind == Type::text ? 1U : 0U)) {
    fail(fmt::format("{} takes no such size", name_of(node.type.kind)));
  }
  close();
}

void TreeBuilder::enter() {
  if (nesting_++ > max_expression_depth)
    fail(fmt::format("the expression is nested more than {} deep (max_expression_depth)", max_expression_depth));
}

Node TreeBuilder::finish() { return std::move(finished_.back().node); }

}  // namespace rowcall::expr
