// The layouts that come with rowcall. `Layout::builtin` loads one.
#pragma once

#include <string_view>
#include <vector>

#include <rowcall/export.hpp>
#include <rowcall/layout.hpp>

namespace rowcall {

/// In alphabetical order.
ROWCALL_API std::vector<std::string_view> builtin_layout_names();

/// Its JSON, to copy and change. Throws `LayoutError` if no layout has that name.
ROWCALL_API std::string_view builtin_layout_text(std::string_view name);

/// What the command line and Python take for a layout: `builtin:NAME`, or else the path of a JSON file.
ROWCALL_API Layout load_layout(std::string_view name_or_path);

}  // namespace rowcall
