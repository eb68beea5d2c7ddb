#include "layout/order.hpp"

#include <algorithm>
#include <cstdint>

namespace rowcall::detail {

Order order_by_needs(const std::vector<std::vector<std::size_t>>& needs) {
  enum class Visit : std::uint8_t { not_yet, open, done };
  std::vector<Visit> visits(needs.size(), Visit::not_yet);
  std::vector<std::size_t> needs_met(needs.size());
  std::vector<std::size_t> trail;  // Not recursion: a chain can be as long as the layout.
  Order order;
  for (std::size_t first = 0; first < needs.size(); ++first) {
    if (visits[first] == Visit::not_yet) trail.push_back(first);
    while (!trail.empty()) {
      const std::size_t item = trail.back();
      visits[item] = Visit::open;
      if (needs_met[item] == needs[item].size()) {
        visits[item] = Visit::done;
        order.items.push_back(item);
        trail.pop_back();
        continue;
      }
      const std::size_t needed = needs[item][needs_met[item]++];
      if (visits[needed] == Visit::not_yet) trail.push_back(needed);
      if (visits[needed] == Visit::open) {
        order.cycle.assign(std::ranges::find(trail, needed), trail.end());
        return order;
      }
    }
  }
  return order;
}

}  // namespace rowcall::detail
