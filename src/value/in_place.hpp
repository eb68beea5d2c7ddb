// Builds columns and other small structs where they are to stay. One that is built on the stack and then copied stalls
// the CPU, as wide loads follow narrow stores; and small blocks do little else.
#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <type_traits>

#include "value/arena.hpp"

namespace rowcall::detail {

template <class T, class Make>
T& build_at(T& place, Make make) {
  static_assert(std::is_trivially_destructible_v<T>);
  return *::new (static_cast<void*>(&place)) T(make());
}

/// `make` takes an index, and may itself allocate.
template <class Make, class T = std::invoke_result_t<Make, std::size_t>>
std::span<T> build_each(Arena& arena, std::size_t count, Make make) {
  const std::span cells{arena.allocate<T>(count), count};
  for (std::size_t index = 0; index < count; ++index) build_at(cells[index], [&] { return make(index); });
  return cells;
}

}  // namespace rowcall::detail
