// The short way to read fixed-width fields: straight from their place in each line.
#pragma once

#include "engine/block.hpp"

namespace rowcall::detail {

/// Text that nobody wants is left to `judge_field`.
inline bool is_due(const Block& block, const Table& /*table*/, const Field& field) {
  return !field.group && !field.formula && !field.name.empty() &&
         (field.reading.type.kind != Type::text || block.setup.wants.rows);
}

/// Fills in each column that is plain text or plain digits in every row. One that may have a fault is left unread.
void read_plain_slots(Block& block, Table& table);

}  // namespace rowcall::detail
