#include "draft/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include <rowcall/values/characters.hpp>

#include "value/text.hpp"

namespace rowcall::detail {
namespace {

/// What an expression would take for something else.
constexpr auto reserved_words = std::to_array<std::string_view>(
    {"and", "or", "not", "case", "when", "then", "else", "true", "false", "null", "file", "param"});

enum class Letter : std::uint8_t { none, small, capital, other };

bool is_punctuation(char32_t code) {
  return code < 0xC0 || code == 0xD7 || code == 0xF7 || (code >= 0x2000 && code < 0x2C00) ||
         (code >= 0x3000 && code < 0x3005) || (code >= 0xFF00 && code < 0xFF10) || is_invisible(code);
}

/// What the first character is.
Letter letter_at(std::string_view text) {
  if (text.empty()) return Letter::none;
  const char first = text.front();
  if (chars::is_digit(first)) return Letter::other;
  if (chars::upper(first) != first) return Letter::small;
  if (chars::lower(first) != first) return Letter::capital;
  const auto [code, size] = first_character(text);
  return size == 0 || is_punctuation(code) ? Letter::none : Letter::other;
}

}  // namespace

std::string words_of(std::string_view label) {
  std::string words;
  Letter before = Letter::none;
  while (!label.empty()) {
    if (chars::skip(label, '\'') || chars::skip(label, "\u2019")) continue;
    const Letter letter = letter_at(label);
    const std::string_view character = label.substr(0, std::max<std::size_t>(first_character(label).size, 1));
    label.remove_prefix(character.size());
    // `HTTPServer` is two words, but `IDs` is one.
    const bool opens_word = letter_at(label) == Letter::small && letter_at(label.substr(1)) == Letter::small;
    const bool hump = letter == Letter::capital && (before == Letter::small || opens_word);
    if (letter != Letter::none) {
      if (!words.empty() && (before == Letter::none || hump)) words += '_';
      words += character;
    }
    before = letter;
  }
  return to_lower(words);
}

std::string name_from(std::string_view label) {
  std::string name = words_of(label);
  if (chars::starts_with_digit(name)) name.insert(name.begin(), 'n');
  if (std::ranges::count(reserved_words, name) != 0) name += '_';
  return name;
}

std::string UniqueNames::take(std::string_view label, std::string_view fallback) {
  std::string stem = name_from(label);
  if (stem.empty()) stem = fallback;
  std::string name = stem;
  while (!last_numbers_.emplace(name, 1).second) name = fmt::format("{}_{}", stem, ++last_numbers_[stem]);
  return name;
}

}  // namespace rowcall::detail
