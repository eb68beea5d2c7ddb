// What a read and a `FileSelector` both make of a file's name and of the clock.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <rowcall/types.hpp>

#include "expr/pattern.hpp"

namespace rowcall::detail {

/// The value of each capture, if the name fits with or without a `.gz` or `.zst` ending.
std::optional<std::vector<Value>> captures_of_name(const expr::Pattern& pattern, std::string_view name);

}  // namespace rowcall::detail
