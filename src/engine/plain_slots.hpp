// The short way to read fixed-width fields: straight from their place in each line.
#pragma once

#include "engine/block.hpp"

namespace rowcall::detail {

/// Is the field read as soon as its table is opened? Text that may be null can reject nothing, so unless its rows are
/// wanted it waits for an expression to ask.
inline bool is_due(const Block& block, const Table& table, const Field& field) {
  const bool can_wait =
      field.reading.type.kind == Type::text && !field.required && !block.setup.wants.rows && table.slides == nullptr;
  return !field.group && !field.formula && !field.name.empty() && !can_wait;
}

/// Fills in each column that is plain text or plain digits in every row. One that may have a fault is left unread.
void read_plain_slots(Block& block, Table& table);

}  // namespace rowcall::detail
