#include "engine/key_cache.hpp"

#include <rowcall/values/characters.hpp>

#include "value/text.hpp"

namespace rowcall::detail {

KeyIndex::KeyIndex(const Plan& plan) : fields(plan.records.size()) {
  for (std::size_t type = 0; type < plan.records.size(); ++type) {
    const RecordPlan& record = plan.records[type];
    for (std::uint32_t index = 0; index < record.fields.size() && !record.pattern; ++index) {
      const Field& field = record.fields[index];
      if (field.formula || field.label.empty()) continue;
      const std::uint32_t id = ids.emplace(to_lower(field.label), ids.size() + 1).first->second;
      fields[type].resize(ids.size() + 1, no_field);
      fields[type][id] = index;
    }
  }
  for (std::vector<std::uint32_t>& of_type : fields) {
    if (!of_type.empty()) of_type.resize(ids.size() + 1, no_field);
  }
}

std::uint32_t KeyCache::learn(std::string_view key, const KeyIndex& index) {
  constexpr std::size_t longest_cached = 256;
  const auto found = index.ids.find(to_lower(chars::trim_spaces(key)));
  const std::uint32_t id = found == index.ids.end() ? 0 : found->second;
  if (key.size() > longest_cached) return id;
  if (++used_ > capacity * 3 / 4) {
    std::ranges::fill(entries_, Entry{});
    long_keys_.clear();
    used_ = 1;
  }
  const Spelling spelling = spelling_of(key);
  std::size_t slot = slot_of(spelling);
  while (entries_[slot].size != Entry::vacant) slot = (slot + 1) % capacity;
  entries_[slot] = {spelling, static_cast<std::uint32_t>(key.size()), id,
                    static_cast<std::uint32_t>(long_keys_.size())};
  if (key.size() > sizeof spelling) long_keys_.emplace_back(key);
  return id;
}

}  // namespace rowcall::detail
