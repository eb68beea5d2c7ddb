#include "engine/key_cache.hpp"

#include <rowcall/values/characters.hpp>

#include "value/text.hpp"

namespace rowcall::detail {

KeyIndex::KeyIndex(const Plan& plan) : fields(plan.records.size()) {
  for (std::size_t type = 0; type < plan.records.size(); ++type) {
    const RecordPlan& record = plan.records[type];
    for (std::uint32_t index = 0; index < record.fields.size() && !record.pattern && !record.repeat; ++index) {
      const Field& listed = record.fields[index];
      const Field& field = listed.group ? plan.records[*listed.group].fields[0] : listed;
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

void KeyCache::find_all(const char* text, const SetFrames& frames, const KeyIndex& index, std::uint32_t* ids) {
  table_.resize(scan::Spelling::slots);
  for (std::size_t at = 0; (at = scan::look_up_keys(table_.data(), text, frames, at, ids)) < frames.list.size(); ++at) {
    const std::string_view key = SetFrames::key(frames.list[at]).in(text);
    const auto found = index.ids.find(to_lower(chars::trim_spaces(key)));
    ids[at] = found == index.ids.end() ? 0 : found->second;
    learn(key, ids[at]);
  }
}

void KeyCache::learn(std::string_view key, std::uint32_t id) {
  if (key.empty() || key.size() > scan::Spelling{}.text.size()) return;
  if (++used_ > table_.size() * 3 / 4) {
    std::ranges::fill(table_, scan::Spelling{});
    used_ = 1;
  }
  std::size_t slot = scan::Spelling::slot_of(key);
  while (table_[slot].size != scan::Spelling::vacant) slot = (slot + 1) % table_.size();
  std::ranges::copy(key, table_[slot].text.begin());
  table_[slot].size = static_cast<std::uint8_t>(key.size());
  table_[slot].id = id;
}

}  // namespace rowcall::detail
