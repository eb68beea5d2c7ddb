// Rejects as a table like any other.
#pragma once

#include <span>

#include <rowcall/column.hpp>
#include <rowcall/report.hpp>
#include <rowcall/schema.hpp>

#include "value/arena.hpp"

namespace rowcall::detail {

/// One column for each member of `Reject`.
const TableSchema& rejects_schema();

/// The columns of `rejects_schema`, in `arena`. An empty record or field name is null.
std::span<const Column> reject_columns(std::span<const Reject> rejects, Arena& arena);

}  // namespace rowcall::detail
