// From a field's text to a typed column: a kernel reads the plain values, and the others get a second look.
#pragma once

#include <cstddef>

#include "engine/block.hpp"

namespace rowcall::detail {

/// The column of a field that is read from the text. It is decoded, and its faults are found, the first time.
const Column& field_column(Block& block, Table& table, std::size_t field);

/// Finds the field's faults. Unless rows are wanted, it may leave the column unread until an expression asks.
void judge_field(Block& block, Table& table, std::size_t field);

/// A text column of these spans, trimmed and unquoted as a field with no settings would be.
Column plain_text(Block& block, Span* spans, std::size_t count);

/// The column with `fallback` in place of each null.
Column with_default(const Column& column, const Value& fallback, Arena& arena);

}  // namespace rowcall::detail
