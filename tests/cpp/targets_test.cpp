#include "scan/targets.hpp"

#include <doctest/doctest.h>

#include <string>
#include <string_view>
#include <vector>

namespace rowcall::scan {
namespace {

TEST_CASE("targets: a read runs the best that the CPU has, and the differential test can run each") {
  const std::string usual{current_target()};
  std::vector<std::string> names;
  for_each_target([&](std::string_view name) {
    names.emplace_back(name);
    CHECK(std::string{current_target()} == names.back());
  });
  MESSAGE("vector target: ", usual);
  CHECK(usual == names.at(0));
#ifdef __aarch64__
  CHECK(usual.starts_with("NEON"));
#endif
}

}  // namespace
}  // namespace rowcall::scan
