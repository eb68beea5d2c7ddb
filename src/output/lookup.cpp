// Finds the tables and columns that a caller names, and says what is wrong when they do not fit.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include <rowcall/errors.hpp>
#include <rowcall/field.hpp>
#include <rowcall/record.hpp>

#include "value/text.hpp"

namespace rowcall {

namespace detail {

namespace {

/// The place of the table or column called `name`; `items.size()` if there is none.
template <class Items>
std::size_t place_of(const Items& items, std::string_view name) {
  return static_cast<std::size_t>(
      std::find_if(items.begin(), items.end(), [&](const auto& item) { return item.name == name; }) - items.begin());
}

template <class Items>
std::string hint(const Items& items, std::string_view name) {
  std::vector<std::string_view> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  if (names.empty()) return "it has none";
  const std::string_view meant = nearest(name, names);
  return meant.empty() ? fmt::format("it has {}", fmt::join(names, ", "))
                       : fmt::format("did you mean {}?", in_quotes(meant));
}

std::string_view cpp_name_of(Type type) {
  constexpr std::array<std::string_view, 8> names{
      "std::string_view", "std::int64_t",  "rowcall::Decimal", "double", "bool",
      "rowcall::Date",    "rowcall::Time", "rowcall::DateTime"};
  return names[static_cast<std::size_t>(type)];
}

}  // namespace

std::size_t find_table(std::span<const TableSchema> tables, std::string_view record) {
  const std::size_t place = place_of(tables, record);
  if (place < tables.size()) return place;
  throw UsageError(fmt::format("the layout has no table {}; {}", in_quotes(record), hint(tables, record)));
}

std::size_t find_column(const TableSchema& table, std::string_view name) {
  const std::size_t place = place_of(table.columns, name);
  if (place < table.columns.size()) return place;
  throw UsageError(fmt::format("{} has no column {}{}; {}", table.name, in_quotes(name),
                               table.from_header ? " in this file's header" : "", hint(table.columns, name)));
}

std::size_t find_column(const TableSchema& table, std::string_view name, Type type, bool takes_null) {
  const std::size_t place = find_column(table, name);
  const ColumnSchema& column = table.columns[place];
  if (column.type.kind != type) {
    throw UsageError(fmt::format("{}.{} is {}, not {}: read it as {}", table.name, name, name_of(column.type.kind),
                                 name_of(type), cpp_name_of(column.type.kind)));
  }
  if (column.nullable && !takes_null) {
    throw UsageError(fmt::format(R"({}.{} can be null: read it as std::optional<{}>, or make its field "required")",
                                 table.name, name, cpp_name_of(type)));
  }
  return place;
}

}  // namespace detail

std::size_t Columns::find(const detail::FieldPlace& place, Type type) const {
  if (place.table.get() == table_) return detail::find_column(schema(), place.name, type, true);
  if (!place.table) throw UsageError("this handle has been moved from");
  throw UsageError(fmt::format("the handle for {}.{} cannot read a record {} of {} layout", place.table->name,
                               place.name, table_->name, place.table->name == table_->name ? "another" : "this"));
}

}  // namespace rowcall
