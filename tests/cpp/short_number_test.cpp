#include "output/short_number.hpp"

#include <doctest/doctest.h>

#include <array>
#include <random>
#include <string>
#include <vector>

using namespace rowcall;

TEST_CASE("short numbers: the same text as the plain writer, on both sides of each limit") {
  std::vector<Int128> numbers{INT64_MIN, INT64_MAX, {1, 5}, {-1, 5}, {0, UINT64_MAX}};
  for (std::size_t digits = 0; digits < 19; ++digits) {
    const auto power = static_cast<std::int64_t>(detail::powers_of_ten[digits]);
    numbers.insert(numbers.end(), {power - 1, power, 1 - power, -power});
  }
  for (std::int64_t lane = 0; lane < 10'000; ++lane) numbers.emplace_back(lane * 10'001);
  std::mt19937_64 random(1);
  for (int i = 0; i < 10'000; ++i) numbers.emplace_back(static_cast<std::int64_t>(random()) >> (i % 64));

  std::string wrong;
  for (const Int128 number : numbers) {
    for (int scale = 0; scale < 10; ++scale) {
      std::array<char, max_written_size> text{};
      const std::string expected = to_string(Decimal{number, scale});
      if (std::string(text.data(), detail::write_quickly(text.data(), {number, scale})) != expected) wrong = expected;
    }
  }
  CHECK(wrong == "");
}
