#include "engine/file_name.hpp"

#include <cstddef>

namespace rowcall::detail {

std::optional<std::vector<Value>> captures_of_name(const expr::Pattern& pattern, std::string_view name) {
  std::vector<Span> found(pattern.captures().size());
  std::string_view stem = name;
  for (const std::string_view ending : {".gz", ".zst"}) {
    if (name.ends_with(ending)) stem.remove_suffix(ending.size());
  }
  if (name.empty() || !(pattern.match(stem, found) || pattern.match(name, found))) return std::nullopt;
  std::vector<Value> captures(found.size());
  for (std::size_t index = 0; index < found.size(); ++index) {
    captures[index] = read_value(pattern.captures()[index].reading, found[index].in(name.data()));
  }
  return captures;
}

}  // namespace rowcall::detail
