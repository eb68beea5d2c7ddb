// Random layouts, each with a file that follows it more or less.
#pragma once

#include <cstdint>
#include <string>

#include <rowcall/options.hpp>

namespace rowcall::reference {

struct Sample {
  std::string layout;  ///< JSON.
  std::string bytes;
  Options options;
};

/// The same for one seed and one compiler.
Sample generate(std::uint64_t seed);

}  // namespace rowcall::reference
