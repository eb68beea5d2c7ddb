#include "value/overpunch.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include <fmt/format.h>

#include <rowcall/values/characters.hpp>

#include "value/text.hpp"

namespace rowcall::detail {
namespace {

std::string_view sign_character(Overpunch side, std::string_view text) {
  if (side == Overpunch::leading) return text.substr(0, chars::character_size(text.front()));
  std::size_t at = text.size() - 1;
  while (at > 0 && chars::continues_character(text[at])) --at;
  return text.substr(at);
}

}  // namespace

Punch punch_of(std::string_view character, const Zones& zones) {
  if (character == zones.plus_zero || character == zones.minus_zero) return {'0', character == zones.minus_zero};
  const char letter = character.size() == 1 ? character.front() : '\0';
  const auto digit = [letter](char first, char stands_for) { return static_cast<char>(letter - first + stands_for); };
  if (chars::is_digit(letter)) return {letter, false};
  if (letter >= 'A' && letter <= 'I') return {digit('A', '1'), false};
  if (letter >= 'J' && letter <= 'R') return {digit('J', '1'), true};
  if (letter >= 'p' && letter <= 'y' && zones.has_small_letters) return {digit('p', '0'), true};
  return {};
}

Value read_overpunched(const Reading& reading, const Zones& zones, std::string_view text, std::string* why) {
  const std::string_view sign = sign_character(reading.overpunch, text);
  const Punch punch = punch_of(sign, zones);
  std::string plain{text};
  plain.replace(static_cast<std::size_t>(sign.data() - text.data()), sign.size(), 1, punch.digit);
  const std::string allowed = fmt::format("0123456789{}{}", point_of(reading.number), reading.number.thousands_mark);
  if (plain.find_first_not_of(allowed) == std::string::npos)
    return read_value(reading, punch.negative ? plain.insert(0, 1, '-') : plain, why);
  if (why != nullptr) {
    *why = fmt::format("expected digits with a sign punched over the {}, found {}",
                       reading.overpunch == Overpunch::leading ? "first" : "last", in_quotes(text));
  }
  return {};
}

const char* spell_plainly(Overpunch side, const std::array<Punch, 256>& punches, const char* text, const char* signs,
                          std::span<Span> spans, Arena& arena) {
  // Each value ends its slot. The kernels read as far back before any span's end, even an empty one's at 0.
  constexpr std::uint32_t slot = 32;
  char* const plain = arena.filled(slot * (spans.size() + 1), '\0') + slot;
  const bool leading = side == Overpunch::leading;
  std::uint32_t end = 0;
  for (Span& span : spans) {
    const std::uint32_t size = std::min(span.size(), slot - 1);  // No kernel reads so many digits.
    std::memcpy(plain + end, text - slot + span.end, slot);
    end += slot;
    if (size == 0) {
      span = {end, end};
      continue;
    }
    Punch punch = punches[static_cast<std::uint8_t>(signs[leading ? span.begin : span.end - 1])];
    if (text[span.begin] == '-') punch = {};
    plain[leading ? end - size : end - 1] = punch.digit;
    plain[end - size - 1] = '-';
    span = {end - size - (punch.negative ? 1 : 0), end};
  }
  return plain;
}

}  // namespace rowcall::detail
