// `rowcall layout`: the built-in layouts.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include <rowcall/catalog.hpp>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/terminal.hpp"
#include "layout/json.hpp"

namespace rowcall::cli {

namespace {

constexpr std::string_view builtin_prefix = "builtin:";

std::string description_of(std::string_view name) {
  const detail::Json layout = detail::parse_json_object(builtin_layout_text(name));
  const auto found = std::ranges::find(layout.items, "description", &detail::Json::key);
  return found == layout.items.end() ? "" : found->text;
}

/// Each with the first sentence of its description.
std::string list_builtins() {
  std::vector<std::vector<detail::GridCell>> rows;
  for (const std::string_view name : builtin_layout_names()) {
    const std::string about = description_of(name);
    rows.push_back({{fmt::format("{}{}", builtin_prefix, name), detail::Ink::bold},
                    {about.substr(0, std::min(about.find(". "), about.rfind('.')))}});
  }
  return detail::draw_grid(rows, screen_of(stdout_descriptor));
}

}  // namespace

Status print_builtins(const Request& request) {
  std::string_view name = request.layout;
  if (name.starts_with(builtin_prefix)) name.remove_prefix(builtin_prefix.size());
  try {
    standard_output().write(request.layout.empty() ? list_builtins() : std::string(builtin_layout_text(name)));
  } catch (const LayoutError& error) {
    throw UsageError(fmt::format("{}: {}", request.layout, error.what()));
  }
  return Status::ok;
}

}  // namespace rowcall::cli
