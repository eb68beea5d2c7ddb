#pragma once

#include <cstdint>

namespace bench {

/// How often the program has called any form of `operator new`.
std::uint64_t allocations();

}  // namespace bench
