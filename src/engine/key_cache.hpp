// Finds a key's number, whatever its case, in a few instructions once its spelling has been seen.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <rowcall/column.hpp>
#include <rowcall/frame/keyvalue.hpp>

#include "layout/plan.hpp"
#include "scan/keys.hpp"
#include "value/arena.hpp"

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
  /// Sets the number of each pair's key, or 0 if no field has that key.
  void find_all(const char* text, const SetFrames& frames, const KeyIndex& index, std::uint32_t* ids, Arena& arena);

  /// For each of those pairs, its key's row in `spellings`; none if they had too many, or too long.
  const std::uint32_t* slots() const { return slots_; }
  /// Trimmed. Some rows are of no key.
  Column spellings(Arena& arena) const;

 private:
  /// Gives its slot, unless it does not fit, or others had to go.
  std::optional<std::size_t> learn(std::string_view key, std::uint32_t id);

  std::vector<scan::Spelling> table_;
  std::vector<Span> trimmed_;  // Of each slot, in `table_`.
  std::size_t used_ = 0;
  const std::uint32_t* slots_ = nullptr;
};

}  // namespace rowcall::detail
