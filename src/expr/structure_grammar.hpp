// A structure's text as Glushkov's automaton: for each mention of a record, the mentions that may come next.
#pragma once

#include <bitset>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/limits.hpp>

namespace rowcall::expr {

/// Mentions by their index, and `end_of_file`.
using MentionSet = std::bitset<max_structure_names + 1>;
inline constexpr std::size_t end_of_file = max_structure_names;

struct Mention {
  std::string name;
  MentionSet next{};
};

struct Mentions {
  std::vector<Mention> all;
  MentionSet first;
};

/// Throws `SourceError`.
Mentions parse_structure(std::string_view text);

}  // namespace rowcall::expr
