// Putting things after what they need.
#pragma once

#include <cstddef>
#include <vector>

namespace rowcall::detail {

struct Order {
  std::vector<std::size_t> items;  ///< Each after those that it needs, and otherwise as listed. Partial after a cycle.
  std::vector<std::size_t> cycle;  ///< If there is one: each needs the next, and the last needs the first.
};

Order order_by_needs(const std::vector<std::vector<std::size_t>>& needs);

}  // namespace rowcall::detail
