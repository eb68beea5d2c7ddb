#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rowcall/catalog.hpp>
#include <rowcall/errors.hpp>

#include "value/text.hpp"

namespace rowcall {
namespace {

struct Entry {
  std::string_view name;
  std::string_view json;
};

constexpr std::array entries{
#include "catalog_entries.inc"  // Written by cmake/catalog.cmake.
};

}  // namespace

std::vector<std::string_view> builtin_layout_names() {
  std::vector<std::string_view> names(entries.size());
  std::ranges::transform(entries, names.begin(), &Entry::name);
  return names;
}

std::string_view builtin_layout_text(std::string_view name) {
  const auto* const entry = std::ranges::find(entries, name, &Entry::name);
  if (entry != entries.end()) return entry->json;
  throw LayoutError("$", fmt::format("there is no built-in layout {}; there are {}", detail::in_quotes(name),
                                     fmt::join(builtin_layout_names(), ", ")));
}

Layout Layout::builtin(std::string_view name) { return from_json(builtin_layout_text(name)); }

Layout load_layout(std::string_view name_or_path) {
  constexpr std::string_view scheme = "builtin:";
  if (name_or_path.starts_with(scheme)) return Layout::builtin(name_or_path.substr(scheme.size()));
  return Layout::from_file(name_or_path);
}

}  // namespace rowcall
