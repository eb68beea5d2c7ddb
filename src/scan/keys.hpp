// Finds the number of each pair's key in a table of the spellings that have been seen.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowcall/frame/keyvalue.hpp>
#include <rowcall/frame/scanner.hpp>

namespace rowcall::scan {

/// One slot of a hash table with linear probing, which is never full.
struct alignas(64) Spelling {
  static constexpr unsigned slot_bits = 9;
  static constexpr std::size_t slots = std::size_t{1} << slot_bits;
  static constexpr std::uint8_t vacant = UINT8_MAX;

  std::array<char, 59> text{};
  std::uint8_t size = vacant;
  std::uint32_t id = 0;

  /// By the key's first and last eight bytes, and its size. The key lies in padded text.
  static std::size_t slot_of(std::string_view key) {
    const std::size_t reach = std::min<std::size_t>(key.size(), 8);
    const std::uint64_t first = detail::load_word(key.data() + reach - 8) >> ((0 - 8 * reach) % 64);
    const std::uint64_t last = detail::load_word(key.data() + key.size() - 8) >> ((0 - 8 * reach) % 64);
    return (first * 0x9E3779B97F4A7C15U + (last + key.size()) * 0xC2B2AE3D27D4EB4FU) >> (64 - slot_bits);
  }
};

/// Sets `ids` and `slots` for the pairs from frame `from` on, and gives the first whose spelling is not in `table`, or
/// the count.
std::size_t look_up_keys(const Spelling* table, const char* text, const SetFrames& frames, std::size_t from,
                         std::uint32_t* ids, std::uint32_t* slots);

}  // namespace rowcall::scan
