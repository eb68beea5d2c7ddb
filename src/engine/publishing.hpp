// From a joined block to the batch that its reader sees.
#pragma once

#include <cstddef>

#include "engine/block.hpp"

namespace rowcall::detail {

/// Sets the block's `batch`, `counts` and `found`, and has the packer pack it.
void publish(Block& block, std::size_t thread);

}  // namespace rowcall::detail
