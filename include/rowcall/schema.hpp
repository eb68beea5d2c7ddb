// The tables that a layout gives.
#pragma once

#include <string>
#include <vector>

#include <rowcall/types.hpp>

namespace rowcall {

struct ColumnSchema {
  std::string name;
  ValueType type;
  bool nullable = true;
  bool operator==(const ColumnSchema&) const = default;
};

/// One for each record type that is not ignored, and then each repeating group. The columns that link tables
/// (`_line`, `_parent_line`, `_parent_index`, `_index`) come last.
struct TableSchema {
  std::string name;
  std::vector<ColumnSchema> columns;
  bool from_header = false;  ///< The record lists no fields, so each file's header decides the columns.
  bool operator==(const TableSchema&) const = default;
};

}  // namespace rowcall
