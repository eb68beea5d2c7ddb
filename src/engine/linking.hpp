// What a row owes to the rows above it: its parent, the fields it reads from them, and the verdicts that follow.
#pragma once

#include "engine/block.hpp"

namespace rowcall::detail {

/// Works from `block.context`, and may be called again with a truer one.
void link(Block& block);

}  // namespace rowcall::detail
