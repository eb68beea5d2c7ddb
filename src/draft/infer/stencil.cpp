#include "draft/infer/stencil.hpp"

#include <algorithm>
#include <bit>
#include <iterator>

#include "draft/infer/words.hpp"

namespace rowcall::detail::infer {
namespace {

/// For each byte, the number of its bit in `Kinds`.
constexpr auto kind_numbers = [] {
  std::array<std::uint8_t, 256> numbers{};
  for (std::size_t byte = 0; byte < numbers.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    Kinds kind = marks;
    if (chars::is_blank(c) || c == '\0') kind = blanks;
    if (chars::is_digit(c)) kind = digits;
    if (is_letter(c)) kind = letters;
    if (c == '-' || c == '+') kind = signs;
    if (c == '.' || c == ',') kind = points;
    numbers[byte] = static_cast<std::uint8_t>(std::countr_zero(kind));
  }
  return numbers;
}();

constexpr std::uint64_t bit_of(char c) { return std::uint64_t{1} << (static_cast<unsigned char>(c) % 64U); }

}  // namespace

Kinds kind_of(char c) { return 1U << kind_numbers[static_cast<unsigned char>(c)]; }

std::string_view by_position(std::string_view text, Positions positions, std::string& room) {
  if (positions == Positions::bytes || count_chars(text) == text.size()) return text;
  room.clear();
  std::ranges::remove_copy_if(text, std::back_inserter(room), chars::continues_character);
  return room;
}

void Stencil::add(std::string_view line) {
  line = line.substr(0, most_positions);
  ++lines_;
  if (places_.size() <= line.size()) places_.resize(line.size() + 1);
  // Two blanks in a row are not counted, but worked out from the rest.
  const std::size_t end = line.find_last_not_of(' ') + 1;
  Place* const places = places_.data();
  std::uint8_t before = 0;
  std::uint8_t earlier = 1;
  for (std::size_t at = 0; at < end; ++at) {
    const char c = line[at];
    const std::uint8_t kind = kind_numbers[static_cast<unsigned char>(c)];
    Place& place = places[at];
    ++place.pairs[before][kind];
    place.seen |= bit_of(c);
    if (before == 0 && kind != 0) {
      place.padded_starts += earlier == 0 ? 1 : 0;
      place.zero_starts += c == '0' && at + 1 < end && chars::is_digit(line[at + 1]) ? 1U : 0U;
    }
    earlier = before;
    before = kind;
  }
  ++places[end].pairs[before][0];
}

std::uint64_t Stencil::count(std::size_t at, Kinds before, Kinds kinds) const {
  const bool wants_two_blanks = (before & kinds & blanks) != 0;
  if (at >= places_.size()) return wants_two_blanks ? lines_ : 0;
  std::uint64_t wanted = 0;
  std::uint64_t all = 0;
  for (std::size_t first = 0; first < kind_count; ++first) {
    for (std::size_t second = first == 0 ? 1 : 0; second < kind_count; ++second) {
      const std::uint64_t pairs = places_[at].pairs[first][second];
      all += pairs;
      if ((before >> first & kinds >> second & 1U) != 0) wanted += pairs;
    }
  }
  return wanted + (wants_two_blanks ? lines_ - all : 0);
}

int Stencil::variety(std::size_t at) const { return at < width() ? std::popcount(places_[at].seen & ~bit_of(' ')) : 0; }

bool Stencil::is_always_zero(std::size_t at) const {
  return at < width() && places_[at].seen == bit_of('0') && has_only(at, digits);
}

}  // namespace rowcall::detail::infer
