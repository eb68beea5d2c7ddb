#pragma once

#include <cstddef>

namespace rowcall::detail {

/// How many cores this process may run on, which in a container or under `taskset` is fewer than the machine has.
std::size_t usable_cores();

}  // namespace rowcall::detail
