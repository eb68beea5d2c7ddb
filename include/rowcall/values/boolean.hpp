// Text to bool.
#pragma once

#include <string_view>

#include <rowcall/values/characters.hpp>
#include <rowcall/values/decoded.hpp>

namespace rowcall {

/// true/false, t/f, yes/no, y/n or 1/0, in any case.
constexpr Decoded<bool> decode_bool(std::string_view text) {
  text = detail::chars::trim_spaces(text);
  const auto is = [text](std::string_view word) { return detail::chars::same_letters(text, word); };
  if (is("1") || is("t") || is("y") || is("true") || is("yes")) return true;
  if (is("0") || is("f") || is("n") || is("false") || is("no")) return false;
  return Misread::malformed;
}

}  // namespace rowcall
