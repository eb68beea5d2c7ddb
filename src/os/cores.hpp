#pragma once

#include <cstddef>

namespace rowcall::detail {

/// How many cores this process may run on, which in a container or under `taskset` is fewer than the machine has.
std::size_t usable_cores();

/// It changes in the child of a fork, which has none of its parent's other threads.
long process_id();

}  // namespace rowcall::detail
