// Groups and their totals.
#include <algorithm>
#include <compare>
#include <variant>

#include <rowcall/values/wide.hpp>

#include "file.hpp"

namespace rowcall::reference {
namespace {

using detail::GroupCheck;
using detail::Total;
using detail::Wide;

struct Group {
  std::vector<const Record*> members;
  bool ended = false;
};

std::vector<Group> groups_of(const File& file, std::size_t index) {
  const detail::Scope& scope = file.plan.scopes[index];
  std::vector<Group> groups(index == 0 ? 1 : 0);
  for (const Record& record : file.records) {
    if (!record.type) continue;
    const bool opens = has(scope.openers, *record.type);
    if (!groups.empty() && (opens || has(scope.closers, *record.type))) groups.back().ended = true;
    if (opens) groups.emplace_back();
    if (groups.empty() || groups.back().ended || !has(scope.members, *record.type)) continue;
    groups.back().members.push_back(&record);
  }
  if (!groups.empty() && !file.stopped) groups.back().ended = true;
  return groups;
}

Wide unscaled(const Value& value) {
  const auto* const decimal = std::get_if<Decimal>(&value);
  return decimal != nullptr ? detail::to_wide(decimal->unscaled) : std::get<std::int64_t>(value);
}

/// Only the final value may overflow, so the high and low digits are summed apart.
Cell sum_of(const std::vector<Value>& values, int scale) {
  constexpr Wide half = detail::powers_of_ten[19];
  Wide high = 0;
  Wide low = 0;
  for (const Value& value : values) {
    high += unscaled(value) / half;
    low += unscaled(value) % half;
  }
  high += low / half;
  if (high > half || high < -half || !detail::fits_decimal(high * half + low % half)) return Cell{State::overflow};
  return Cell{Decimal{detail::from_wide(high * half + low % half), scale}};
}

bool is_less(const Value& left, const Value& right) {
  return std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, Decimal>) {
          return unscaled(left) < unscaled(right);
        } else {
          return held < std::get<T>(right);
        }
      },
      left);
}

std::int64_t lines_of(const File& file, const Record& record) {
  std::int64_t count = 0;
  for (std::size_t line = record.first; line <= record.last; ++line) {
    if (file.plan.spec.format == Format::keyvalue && (file.is_blank_line(line) || file.is_comment(line))) continue;
    count += static_cast<std::int64_t>(file.document.lines[line].parts);
  }
  return count;
}

Cell total_of(const File& file, std::size_t index, const Group& group) {
  const Total& total = file.plan.totals[index];
  const bool whole_file = total.scope == 0;
  if (total.kind == Total::Kind::lines && whole_file) {
    return Cell{static_cast<std::int64_t>(file.physical.lines.size() - file.outcome.report.lines.blank)};
  }
  if (total.kind == Total::Kind::lines || total.kind == Total::Kind::count_all) {
    auto count = static_cast<std::int64_t>(whole_file ? file.outcome.report.lines.header : 0);
    for (const Record* const record : group.members) {
      if (file.plan.records[*record->type].other_keys) continue;
      count += total.kind == Total::Kind::lines ? lines_of(file, *record) : 1;
    }
    return Cell{count};
  }
  std::vector<Value> values;
  for (const Record* const record : group.members) {
    for (const Cell& share : record->shares[index]) {
      if (failed(share.state)) return share;
      if (share.state == State::valid) values.push_back(share.value);
    }
  }
  if (total.kind == Total::Kind::count) return Cell{static_cast<std::int64_t>(values.size())};
  if (total.kind == Total::Kind::sum) return sum_of(values, total.type.scale);
  if (values.empty()) return {};
  return Cell{total.kind == Total::Kind::min ? std::ranges::min(values, is_less) : std::ranges::max(values, is_less)};
}

bool holds(const File& file, const GroupCheck& check, std::vector<Cell> inputs, const Group& group) {
  std::vector<ValueType> types;
  for (const Formula& formula : check.stated) types.push_back(formula.expression.type());
  for (const std::size_t total : check.totals) {
    types.push_back(file.plan.totals[total].type);
    inputs.push_back(total_of(file, total, group));
  }
  return is_true(evaluate(check.rule, types, inputs));
}

void check_group(File& file, std::size_t scope, const Group& group) {
  std::vector<std::size_t> missing;
  for (std::size_t index = 0; index < file.plan.group_checks.size(); ++index) {
    const GroupCheck& check = file.plan.group_checks[index];
    const Level level = file.level(check.name, check.level);
    if (check.scope != scope || level == Level::off) continue;
    if (!check.owner) {
      std::vector<Cell> stated;
      for (const Formula& formula : check.stated) stated.push_back(evaluate(file, formula, {}));
      if (!holds(file, check, stated, group)) file.note(level, Code::total);
      continue;
    }
    const std::string& owner = file.plan.records[*check.owner].name;
    bool found = false;
    for (const Record* const record : group.members) {
      if (record->type != check.owner) continue;
      found = true;
      if (!holds(file, check, record->stated[index], group)) file.note(level, Code::total, file.number(*record), owner);
    }
    if (found || level != Level::error || file.plan.structure || has(missing, *check.owner)) continue;
    missing.push_back(*check.owner);
    file.note(Level::error, Code::structure, scope == 0 ? 0 : file.number(*group.members[0]), owner);
  }
}

}  // namespace

void check_groups(File& file) {
  for (std::size_t scope = 0; scope < file.plan.scopes.size(); ++scope) {
    for (const Group& group : groups_of(file, scope)) {
      if (group.ended) check_group(file, scope, group);
    }
  }
}

}  // namespace rowcall::reference
