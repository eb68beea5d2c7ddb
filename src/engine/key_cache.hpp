// Finds a key's number, whatever its case, in a few instructions once its spelling has been seen.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <rowcall/frame/scanner.hpp>

#include "layout/plan.hpp"

namespace rowcall::detail {

/// The keys that a layout's fields name, numbered from 1.
struct KeyIndex {
  static constexpr std::uint32_t no_field = UINT32_MAX;

  KeyIndex() = default;
  explicit KeyIndex(const Plan& plan);

  std::unordered_map<std::string, std::uint32_t> ids;  ///< In lower case.
  std::vector<std::vector<std::uint32_t>> fields;      ///< Of each record type and key number; none if it has no keys.
};

class KeyCache {
 public:
  /// 0 if no field has this key. The 32 bytes from its start may be read.
  std::uint32_t find(std::string_view key, const KeyIndex& index) {
    if (entries_.empty()) entries_.resize(capacity);
    const Spelling spelling = spelling_of(key);
    std::size_t slot = slot_of(spelling);
    for (; entries_[slot].size != Entry::vacant; slot = (slot + 1) % capacity) {
      const Entry& entry = entries_[slot];
      std::uint64_t differs = entry.size ^ key.size();
      for (std::size_t word = 0; word < spelling.size(); ++word) differs |= entry.spelling[word] ^ spelling[word];
      if (differs == 0 && (key.size() <= sizeof spelling || long_keys_[entry.long_key] == key)) return entry.id;
    }
    return learn(key, index);
  }

 private:
  using Spelling = std::array<std::uint64_t, 4>;
  static constexpr unsigned capacity_bits = 10;
  static constexpr std::size_t capacity = std::size_t{1} << capacity_bits;

  struct Entry {
    static constexpr std::uint32_t vacant = UINT32_MAX;
    Spelling spelling{};
    std::uint32_t size = vacant;
    std::uint32_t id = 0;
    std::uint32_t long_key = 0;
  };

  /// Its last 32 bytes at most, where keys with a common stem differ.
  static Spelling spelling_of(std::string_view key) {
    static constexpr auto masks = [] {
      std::array<std::uint8_t, 2 * sizeof(Spelling)> bytes{};
      std::fill_n(bytes.begin(), sizeof(Spelling), 0xFF);
      return bytes;
    }();
    const std::size_t size = std::min(key.size(), sizeof(Spelling));
    Spelling spelling;
    for (std::size_t word = 0; word < spelling.size(); ++word) {
      spelling[word] =
          load_word(key.data() + key.size() - size + 8 * word) & load_word(&masks[sizeof spelling - size + 8 * word]);
    }
    return spelling;
  }

  static std::size_t slot_of(const Spelling& spelling) {
    const std::uint64_t mixed =
        spelling[0] + std::rotl(spelling[1], 21) + std::rotl(spelling[2], 42) + std::rotl(spelling[3], 11);
    return ((mixed ^ mixed >> 32U) * 0x9E3779B97F4A7C15U) >> (64 - capacity_bits);
  }

  std::uint32_t learn(std::string_view key, const KeyIndex& index);

  std::vector<Entry> entries_;
  std::vector<std::string> long_keys_;
  std::size_t used_ = 0;
};

}  // namespace rowcall::detail
