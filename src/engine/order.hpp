// Follows the records through the layout's `structure`.
#pragma once

#include "engine/block.hpp"

namespace rowcall::detail {

using Place = expr::Structure::Place;

/// Sets `block.walk`, from `from`; or, with none, from a place that allows the block's first record.
void walk_structure(Block& block, std::optional<Place> from);

/// Such as `entry or batch_end`.
std::string expected_at(const Plan& plan, Place place);

}  // namespace rowcall::detail
