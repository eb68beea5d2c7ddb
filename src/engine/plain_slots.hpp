// The short way to read fixed-width fields: straight from their place in each line.
#pragma once

#include "engine/block.hpp"

namespace rowcall::detail {

/// Fills in each column that is plain text or plain digits in every row. One that may have a fault is left unread.
void read_plain_slots(Block& block, Table& table);

}  // namespace rowcall::detail
