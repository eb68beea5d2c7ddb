// Hands tables to other libraries through the Arrow C interfaces, with no copy of their values.
#pragma once

#include <map>
#include <memory>
#include <string>

#include <rowcall/schema.hpp>

#include "output/arrow_abi.hpp"
#include "output/arrow_table.hpp"

namespace rowcall::detail {

/// What a schema tells consumers beyond its columns.
using Metadata = std::map<std::string, std::string>;

/// A struct type with one child for each column. Throws `Error` for a name that Arrow cannot carry.
void export_schema(const std::shared_ptr<const TableSchema>& schema, ArrowSchema& out, const Metadata& metadata = {});

/// A new stream of the table's chunks, from the first. Each array, and each child moved out of one, keeps the
/// table's memory alive until it is released, on whatever thread.
void export_stream(std::shared_ptr<const ArrowTable> table, ArrowArrayStream& out, Metadata metadata = {});

}  // namespace rowcall::detail
