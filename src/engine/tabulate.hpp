// All that a block can tell by itself: from its frames to typed tables.
#pragma once

#include "engine/block.hpp"

namespace rowcall::detail {

void tabulate(Block& block);

}  // namespace rowcall::detail
