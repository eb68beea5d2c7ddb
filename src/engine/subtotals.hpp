// One total, over each segment of a block and across blocks.
#pragma once

#include <cstdint>

#include "engine/block.hpp"

namespace rowcall::detail {

/// A cell for each segment of the total's scope. A sum is kept modulo 2^128, with its `wraps` beside it.
struct Subtotals {
  Column column;
  const std::int64_t* wraps = nullptr;

  Subtotal at(std::size_t segment) const { return {cell_at(column, segment), wraps == nullptr ? 0 : wraps[segment]}; }
};

Subtotals add_up(Block& block, const Total& total);

/// Of no rows.
Subtotal empty_total(const Total& total);

/// Adds the next part of a group.
void merge(const Total& total, Subtotal& so_far, const Subtotal& next);

/// The totals of whole groups: a sum that does not fit a decimal has failed.
Column finished(const Subtotals& subtotals, Arena& arena);

}  // namespace rowcall::detail
