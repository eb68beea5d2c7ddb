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

void KeyCache::find_all(const char* text, const SetFrames& frames, const KeyIndex& index, std::uint32_t* ids,
                        Arena& arena) {
  table_.resize(scan::Spelling::slots + 1);  // Text is read a little past its end.
  trimmed_.resize(scan::Spelling::slots);
  auto* const slots = arena.allocate<std::uint32_t>(frames.list.size());
  slots_ = slots;
  for (std::size_t at = 0; (at = scan::look_up_keys(table_.data(), text, frames, at, ids, slots)) < frames.list.size();
       ++at) {
    const std::string_view key = SetFrames::key(frames.list[at]).in(text);
    const auto found = index.ids.find(to_lower(chars::trim_spaces(key)));
    ids[at] = found == index.ids.end() ? 0 : found->second;
    if (const auto slot = learn(key, ids[at])) {
      slots[at] = static_cast<std::uint32_t>(*slot);
    } else {
      slots_ = nullptr;
    }
  }
}

Column KeyCache::spellings(Arena& arena) const {
  return {{Type::text},
          trimmed_.size(),
          arena.filled(trimmed_.size(), State::valid),
          trimmed_.data(),
          reinterpret_cast<const char*>(table_.data())};
}

std::optional<std::size_t> KeyCache::learn(std::string_view key, std::uint32_t id) {
  if (key.empty() || key.size() > scan::Spelling{}.text.size()) return {};
  const bool full = ++used_ > scan::Spelling::slots * 3 / 4;
  if (full) {
    std::ranges::fill(table_, scan::Spelling{});
    std::ranges::fill(trimmed_, Span{});
    used_ = 1;
  }
  std::size_t slot = scan::Spelling::slot_of(key);
  while (table_[slot].size != scan::Spelling::vacant) slot = (slot + 1) % scan::Spelling::slots;
  std::ranges::copy(key, table_[slot].text.begin());
  table_[slot].size = static_cast<std::uint8_t>(key.size());
  table_[slot].id = id;
  const auto begin = static_cast<std::uint32_t>(slot * sizeof(scan::Spelling));
  trimmed_[slot] = without_padding(reinterpret_cast<const char*>(table_.data()), {begin, begin + table_[slot].size});
  return full ? std::nullopt : std::optional{slot};
}

}  // namespace rowcall::detail
