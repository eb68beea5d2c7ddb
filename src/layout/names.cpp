#include "layout/names.hpp"

#include <algorithm>
#include <vector>

#include "value/text.hpp"

namespace rowcall::detail {

void Names::add(const std::string& name, std::size_t index, const Path& path) {
  if (name.empty()) path.fail("a name is needed");
  if (!is_utf8(name) || std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
    path.fail("the name {} must be UTF-8 with no control character", detail::in_quotes(name));
  }
  if (!indexes_.emplace(name, index).second) path.fail("the name {} is used twice", detail::in_quotes(name));
}

std::optional<std::size_t> Names::find(const std::string& name) const {
  const auto found = indexes_.find(name);
  return found == indexes_.end() ? std::nullopt : std::optional{found->second};
}

std::string Names::hint(std::string_view word) const {
  std::vector<std::string_view> names;
  names.reserve(indexes_.size());
  for (const auto& entry : indexes_) names.emplace_back(entry.first);
  std::ranges::sort(names);  // A tie must not depend on the hash.
  return suggestion(word, names);
}

void CaselessNames::add(const std::string& name, const Path& path) {
  const auto [entry, added] = spellings_.emplace(to_lower(name), name);
  if (added) return;
  path.fail("the {} {} and {} are the same{}", what_, detail::in_quotes(entry->second), detail::in_quotes(name),
            entry->second == name ? "" : " but for letter case");
}

}  // namespace rowcall::detail
