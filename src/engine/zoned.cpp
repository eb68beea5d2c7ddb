#include "engine/zoned.hpp"

#include <array>
#include <string_view>

#include "engine/plain_values.hpp"

namespace rowcall::detail {

Zones zones_of(const Encoding& encoding) {
  return encoding.is_ebcdic() ? Zones{encoding.character('\xC0'), encoding.character('\xD0'), false} : Zones{};
}

void* read_zoned_values(Block& block, const Reading& reading, std::span<const Span> spans, State* states) {
  const Encoding& encoding = *block.setup.encoding;
  const Zones zones = zones_of(encoding);
  const bool binary = block.plan->binary;
  std::array<Punch, 256> punches;
  for (std::size_t index = 0; index < punches.size(); ++index) {
    const auto byte = static_cast<char>(index);
    punches[index] = punch_of(binary ? encoding.character(byte) : std::string_view{&byte, 1}, zones);
  }
  const std::span plain{block.arena.clone(spans.data(), spans.size()), spans.size()};
  const char* const text = spell_plainly(reading.overpunch, punches, block.text.data(),
                                         binary ? block.binary.bytes : block.text.data(), plain, block.arena);
  return read_plain_values(reading, text, plain, states, block.arena);
}

}  // namespace rowcall::detail
