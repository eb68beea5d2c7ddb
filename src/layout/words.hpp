// How a layout spells the values of each enumeration, in the order of the enumerators.
#pragma once

#include <array>
#include <string_view>

#include <rowcall/layout_spec.hpp>

namespace rowcall::detail {

template <class... Words>
constexpr std::array<std::string_view, sizeof...(Words)> spelled(Words... words) {
  return {words...};
}

constexpr auto words_for(Format) { return spelled("fixed", "delimited", "keyvalue"); }
constexpr auto words_for(Positions) { return spelled("chars", "bytes"); }
constexpr auto words_for(Framing) { return spelled("lines", "length", "rdw"); }
constexpr auto words_for(Overpunch) { return spelled("none", "overpunch", "overpunch_leading"); }
/// The first is what no `storage` key means, and is never written.
constexpr auto words_for(Storage) {
  return spelled("text", "packed", "binary", "binary_le", "ieee", "ieee_le", "ibm_float");
}
constexpr auto words_for(Trim) { return spelled("both", "left", "right", "none"); }
constexpr auto words_for(Duplicates) { return spelled("reject", "first", "last"); }
constexpr auto words_for(OnError) { return spelled("reject", "null"); }

}  // namespace rowcall::detail
