// Divides a block into the groups of each scope.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/block.hpp"

namespace rowcall::detail {

void find_segments(Block& block);

/// Where each segment's rows start in the table, and then its size.
Indexes row_bounds(Block& block, std::span<const Segment> segments, const Table& table);

/// How the parent of a segment's children stands, leaving aside any unknown line in it.
Context::Parent parent_of(const Block& block, std::size_t scope, std::size_t segment);

}  // namespace rowcall::detail
