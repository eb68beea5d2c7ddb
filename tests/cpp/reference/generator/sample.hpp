// Random layouts, each with a file that follows it more or less.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include <rowcall/options.hpp>

namespace rowcall::reference {

/// The names of the things that a file was given.
using Features = std::set<std::string>;

struct Sample {
  std::string layout;  ///< JSON.
  std::string bytes;
  Options options;
  Features features;
  bool damaged = false;
};

/// The same for one seed and one compiler.
Sample generate(std::uint64_t seed);
Sample generate_mainframe(std::uint64_t seed);

}  // namespace rowcall::reference
