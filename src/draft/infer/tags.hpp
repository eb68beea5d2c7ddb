// The tags at the start of fixed-width lines that tell record types apart.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "draft/infer/stencil.hpp"

namespace rowcall::detail::infer {

/// In the order of their first lines; none if the lines are of one type. Each line has one byte for each position.
std::vector<std::string> find_tags(std::span<const std::string_view> lines);

/// Do the two have their figures, words and gaps in other places, from `from` on?
bool are_unlike(const Stencil& one, const Stencil& other, std::size_t from);

Stencil stencil_of(std::span<const std::string_view> lines);

}  // namespace rowcall::detail::infer
