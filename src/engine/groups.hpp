// Divides a block into the groups of each scope.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/block.hpp"

namespace rowcall::detail {

void find_segments(Block& block);

/// The first of `frames`, from `row` on, that is `frame` or later. It is usually near.
inline std::size_t first_from(Indexes frames, std::size_t row, std::uint32_t frame) {
  constexpr std::size_t stride = 16;
  while (row + stride <= frames.size() && frames[row + stride - 1] < frame) row += stride;
  if (row + stride <= frames.size()) {  // Counting has no branch to mispredict.
    std::uint32_t before = 0;
#pragma GCC unroll 1
    for (std::size_t ahead = 0; ahead < stride; ++ahead) before += frames[row + ahead] < frame ? 1 : 0;
    return row + before;
  }
  while (row < frames.size() && frames[row] < frame) ++row;
  return row;
}

/// Where each segment's rows start in the table, and then its size.
Indexes row_bounds(Block& block, std::span<const Segment> segments, Table& table);

/// How the parent of a segment's children stands, leaving aside any unknown line in it.
Context::Parent parent_of(const Block& block, std::size_t scope, std::size_t segment);

}  // namespace rowcall::detail
