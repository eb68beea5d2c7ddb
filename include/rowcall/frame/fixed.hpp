// Fixed-width positions count characters. This finds their bytes in UTF-8 lines, a column at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowcall/frame/buffer.hpp>
#include <rowcall/frame/lines.hpp>
#include <rowcall/frame/scanner.hpp>

namespace rowcall {

/// A bit for each byte of a text, set where a character starts, and for some way past its end.
using CharacterStarts = Buffer<std::uint64_t>;

template <class Scanner = PortableScanner>
[[gnu::always_inline]] inline void find_character_starts(std::string_view text, CharacterStarts& starts) {
  starts.clear();
  std::uint64_t* out = starts.room_for(text.size() / window_bytes + 3);
  for (std::size_t at = 0; at < text.size(); at += window_bytes) *out++ = ~Scanner{text.data() + at}.continuations();
  *out++ = ~std::uint64_t{0};
  *out++ = ~std::uint64_t{0};
  starts.keep_until(out);
}

/// For each of `count` lines, the byte that is `chars` characters after `from`; or some place past `line_ends`, if
/// the line is too short.
template <class Scanner = PortableScanner>
[[gnu::always_inline]] inline void skip_characters(const CharacterStarts& starts, const std::uint32_t* from,
                                                   const std::uint32_t* line_ends, std::size_t count,
                                                   std::uint32_t chars, std::uint32_t* to) {
  constexpr std::uint32_t step = 56;  // What one unaligned load always holds.
  const auto* const bits = reinterpret_cast<const char*>(starts.data());
  for (std::size_t row = 0; row < count; ++row) {
    std::uint32_t at = from[row];
    for (std::uint32_t left = chars; at <= line_ends[row]; at += step) {
      const std::uint64_t window = detail::load_word(bits + at / 8) >> (at % 8) & detail::low_bits(step);
      const std::uint32_t found = detail::count_bits(window);
      if (found > left) {
        at += Scanner::nth_bit(window, left);
        break;
      }
      left -= found;
    }
    to[row] = at;
  }
}

}  // namespace rowcall
