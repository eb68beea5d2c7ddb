// The checks that are made when a group ends.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/block.hpp"
#include "engine/claim_spool.hpp"

namespace rowcall::detail {

/// Checks the groups that lie wholly in the block, and leaves the parts of the others in `first_groups` and
/// `last_groups`.
void add_up_groups(Block& block);

/// A group of `scope` that lay in several blocks, or the whole file, has ended; `opened` is how it began.
/// Its problems go to the block, and its `spooled` claims are used up.
void check_group(Block& block, std::size_t scope, const GroupPart& group, std::span<ClaimSpool> spooled,
                 const Context::Parent& opened);

}  // namespace rowcall::detail
