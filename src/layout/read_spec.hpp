// A layout's JSON as a `LayoutSpec`.
#pragma once

#include <string_view>

#include <rowcall/layout_spec.hpp>

namespace rowcall::detail {

/// Throws `LayoutError` for what only the JSON shows. All other checks are `compile`'s.
LayoutSpec read_spec(std::string_view json);

}  // namespace rowcall::detail
