// Fields whose place differs from row to row: those after a field that is not always there, or a repeating group.
#pragma once

#include "engine/block.hpp"

namespace rowcall::detail {

/// Sets the table's `slides`, `extents` and `unplaced`, reading no more of it than their expressions need.
void place_fields(Block& block, Table& table);

}  // namespace rowcall::detail
