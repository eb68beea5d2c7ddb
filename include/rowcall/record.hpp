// What a callback sees of one record, or of many as columns. Both are views that last until the callback returns.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include <rowcall/column.hpp>
#include <rowcall/export.hpp>
#include <rowcall/field.hpp>
#include <rowcall/reader.hpp>
#include <rowcall/schema.hpp>

namespace rowcall {

namespace detail {

/// How a cell becomes a `T`, and what `T` asks of its column.
template <class T>
struct CellAs {
  static constexpr Type type = type_of<T>();
  static constexpr bool takes_null = false;

  /// Assigns, so that a string which is used again keeps its memory.
  static void load(const Column& column, std::size_t row, T& value) {
    value = column.get<std::conditional_t<type == Type::text, std::string_view, T>>(row);
  }
};

template <class T>
struct CellAs<std::optional<T>> {
  static constexpr Type type = type_of<T>();
  static constexpr bool takes_null = true;

  static void load(const Column& column, std::size_t row, std::optional<T>& value) {
    if (column.is_null(row)) return value.reset();
    CellAs<T>::load(column, row, value ? *value : value.emplace());
  }
};

template <class T>
T cell_as(const Column& column, std::size_t row) {
  T value{};
  CellAs<T>::load(column, row, value);
  return value;
}

}  // namespace detail

/// Rows of one record type that follow each other in its table.
class ROWCALL_API Columns {
 public:
  /// `table` is the layout's own schema for these rows.
  Columns(const TableSchema& table, const Rows& rows) : table_(&table), rows_(rows) {}

  std::size_t size() const { return rows_.size; }
  const TableSchema& schema() const { return *rows_.schema; }
  std::span<const Column> all() const { return rows_.columns; }

  /// Throws `UsageError` if the handle is of another record type or layout.
  template <class T>
  const Column& operator[](const Field<T>& field) const {
    const detail::FieldPlace& place = field.place_;
    const bool known = place.table.get() == table_ && place.column != detail::FieldPlace::by_name;
    return rows_.columns[known ? place.column : find(place, detail::type_of<T>())];
  }

  /// Searches for the name at each call. Throws `UsageError` if there is no such column.
  const Column& operator[](std::string_view name) const { return rows_.columns[detail::find_column(schema(), name)]; }

 private:
  std::size_t find(const detail::FieldPlace& place, Type type) const;

  const TableSchema* table_;
  Rows rows_;
};

class Record {
 public:
  Record(const Columns& columns, std::size_t row) : columns_(&columns), row_(row) {}

  const TableSchema& schema() const { return columns_->schema(); }

  /// Throws `UsageError` if the handle is of another record type or layout.
  template <class T>
  std::optional<T> operator[](const Field<T>& field) const {
    return detail::cell_as<std::optional<T>>((*columns_)[field], row_);
  }

  /// Checks the name and the type at each call, which a handle does once.
  template <class T>
  std::optional<T> get(std::string_view name) const {
    const std::size_t column = detail::find_column(schema(), name, detail::type_of<T>(), true);
    return detail::cell_as<std::optional<T>>(columns_->all()[column], row_);
  }

 private:
  const Columns* columns_;
  std::size_t row_;
};

}  // namespace rowcall
