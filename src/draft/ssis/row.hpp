// The columns of a row at one place in a data flow, and the fields that they become.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/layout_spec.hpp>

#include "draft/ssis/package.hpp"

namespace rowcall::detail::ssis {

struct RowColumn {
  FieldSpec field{};  ///< Its name is SSIS's, and its `expr` has marks for names.
  DataType type{};
  std::string lineage{};
  /// What gives the value that SSIS sees, which a field would trim or make null. Empty if the column is not carried
  /// over.
  std::string value{};
  bool nullable = true;
  bool keeps_blanks_if_read = false;
  bool is_read = false;                   ///< By an expression.
  std::optional<std::size_t> replaces{};  ///< The column of the file or component whose place it takes.
};

using Row = std::vector<RowColumn>;

/// Stands for a column's name in an expression. That is known only at the end, as a later column may take it over.
std::string mark_of(std::size_t column);

/// Gives the record its fields, and the names in its `when`.
void add_fields(const Row& row, RecordSpec& record);

}  // namespace rowcall::detail::ssis
