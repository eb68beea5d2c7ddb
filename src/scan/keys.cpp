#include "scan/keys.hpp"

#include "scan/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/keys.cpp"
#include <hwy/foreach_target.h>

#include "scan/scanner-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rowcall::scan::HWY_NAMESPACE {

HWY_FLATTEN std::size_t look_up_keys(const Spelling* table, const char* text, const SetFrames& frames, std::size_t from,
                                     std::uint32_t* ids, std::uint32_t* slots) {
  const Frame* const list = frames.list.data();
  const Role* const roles = frames.roles.data();
  const std::size_t count = frames.list.size();
  for (std::size_t index = from; index < count; ++index) {
    if (roles[index] != Role::pair) continue;
    const std::string_view key = SetFrames::key(list[index]).in(text);
    for (std::size_t slot = Spelling::slot_of(key);; slot = (slot + 1) % Spelling::slots) {
      const Spelling& known = table[slot];
      std::size_t same = half_shared(known.text.data(), key.data());
      if (key.size() > half_window && same == half_window) [[unlikely]]
        same += half_shared(known.text.data() + half_window, key.data() + half_window);
      if (known.size == key.size() && same >= key.size()) [[likely]] {
        ids[index] = known.id;
        slots[index] = static_cast<std::uint32_t>(slot);
        break;
      }
      if (known.size == Spelling::vacant) return index;
    }
  }
  return count;
}

}  // namespace rowcall::scan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowcall::scan {

HWY_EXPORT(look_up_keys);
std::size_t look_up_keys(const Spelling* table, const char* text, const SetFrames& frames, std::size_t from,
                         std::uint32_t* ids, std::uint32_t* slots) {
  return HWY_DYNAMIC_DISPATCH(look_up_keys)(table, text, frames, from, ids, slots);
}

}  // namespace rowcall::scan
#endif
