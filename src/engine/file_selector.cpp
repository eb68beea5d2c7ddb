#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rowcall/errors.hpp>
#include <rowcall/file_selector.hpp>
#include <rowcall/values/calendar.hpp>

#include "engine/file_name.hpp"
#include "engine/formulas.hpp"
#include "layout/formula.hpp"
#include "value/cells.hpp"
#include "value/text.hpp"

namespace rowcall {
namespace {

struct Slot {
  std::string spelling;
  ValueType type;
};

template <class T>
Value or_null(const std::optional<T>& fact) {
  return fact ? Value{*fact} : Value{};
}

/// The slots after the captures. `other_values` is in the same order.
std::array<Slot, 8> other_slots() {
  return {{{"file.name", {Type::text}},
           {"file.created", {Type::datetime}},
           {"file.modified", {Type::datetime}},
           {"file.accessed", {Type::datetime}},
           {"file.size", {Type::integer}},
           {"file.read_only", {Type::boolean}},
           {"now()", {Type::datetime}},
           {"today()", {Type::date}}}};
}

std::array<Value, 8> other_values(std::string_view name, const FileFacts& facts, DateTime now) {
  return {std::string{name},
          or_null(facts.created),
          or_null(facts.modified),
          or_null(facts.accessed),
          or_null(facts.size),
          or_null(facts.read_only),
          now,
          date_of(now)};
}

std::string spelling_of(const expr::Node& node) {
  if (node.kind != expr::Node::Kind::name) return node.name + (node.arguments.empty() ? "()" : "(...)");
  return node.qualifier.empty() ? node.name : fmt::format("{}.{}", node.qualifier, node.name);
}

}  // namespace

struct FileSelector::Compiled {
  std::optional<expr::Pattern> pattern;
  std::vector<ColumnSchema> captures;
  std::vector<Slot> slots;
  std::vector<std::string> inputs;
  std::optional<expr::Expression> condition;

  std::optional<expr::Binding> bind(const expr::Node& node) {
    if (detail::is_total(node)) throw expr::SourceError("a total can stand only in a check");
    if (!detail::is_input(node)) return std::nullopt;
    const std::string spelling = spelling_of(node);
    const auto slot = std::ranges::find(slots, spelling, &Slot::spelling);
    if (slot == slots.end()) {
      std::vector<std::string_view> known(slots.size());
      std::ranges::transform(slots, known.begin(), &Slot::spelling);
      throw expr::SourceError(fmt::format("there is no {}; there are {}", spelling, fmt::join(known, ", ")));
    }
    if (std::ranges::count(inputs, spelling) == 0) inputs.push_back(spelling);
    return expr::Binding{static_cast<std::size_t>(slot - slots.begin()), slot->type};
  }
};

FileSelector::FileSelector(const Layout& layout, std::optional<std::string_view> select) {
  auto compiled = std::make_shared<Compiled>();
  compiled->pattern = layout.plan().file_name;
  if (compiled->pattern) {
    for (const expr::Capture& capture : compiled->pattern->captures()) {
      compiled->captures.push_back({capture.name, capture.reading.type, false});
      compiled->slots.push_back({fmt::format("file.{}", capture.name), capture.reading.type});
    }
  }
  for (Slot& slot : other_slots()) compiled->slots.push_back(std::move(slot));
  if (select) {
    try {
      const auto bind = [&](const expr::Node& node) { return compiled->bind(node); };
      detail::require_bool(compiled->condition.emplace(expr::parse(*select), bind));
    } catch (const expr::SourceError& error) {
      throw UsageError(fmt::format("select: {}", error.what()));
    }
  }
  compiled_ = std::move(compiled);
}

const std::vector<ColumnSchema>& FileSelector::captures() const { return compiled_->captures; }

const std::vector<std::string>& FileSelector::inputs() const { return compiled_->inputs; }

std::optional<std::vector<Value>> FileSelector::match(std::string_view name) const {
  if (!detail::is_utf8(name)) return std::nullopt;
  const auto& pattern = compiled_->pattern;
  return pattern ? detail::captures_of_name(*pattern, name) : std::vector<Value>{};
}

bool FileSelector::selects(std::string_view name, const FileFacts& facts, DateTime now) const {
  auto values = match(name);
  const auto& condition = compiled_->condition;
  if (!values || !condition) return values.has_value();
  for (Value& value : other_values(name, facts, now)) values->push_back(std::move(value));

  detail::Arena arena;
  std::vector<expr::Operand> operands;
  for (Value& value : *values) {
    const detail::Cell cell{std::move(value)};
    operands.push_back({detail::column_of(compiled_->slots[operands.size()].type, {&cell, 1}, arena), true});
  }
  const Column verdict = condition->evaluate(operands, 1, arena);
  if (failed(verdict.states[0])) {
    throw Error(fmt::format("select cannot be worked out for {}: {}", detail::in_quotes(name),
                            detail::explain(verdict.states[0])));
  }
  return detail::is_true(verdict, 0);
}

}  // namespace rowcall
