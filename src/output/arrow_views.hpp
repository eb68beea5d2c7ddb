// Tables made of other tables, whose values they share and keep alive.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "output/arrow_table.hpp"

namespace rowcall::detail {

/// The rows of each in turn. There is at least one. Throws `Error` unless all have the same columns.
ArrowTable concatenate(std::span<const ArrowTable* const> tables);

struct PickedColumn {
  std::size_t index = 0;
  std::string name;  ///< What it is to be called.
};

ArrowTable pick_columns(const ArrowTable& table, std::span<const PickedColumn> picks);

/// With a last column that holds `text` in every row.
ArrowTable with_constant(const ArrowTable& table, std::string name, std::string_view text);

}  // namespace rowcall::detail
