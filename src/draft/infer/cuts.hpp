// Where the fields of one fixed-width record type start.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>

#include <rowcall/types.hpp>

#include "draft/infer/stencil.hpp"

namespace rowcall::detail::infer {

/// The positions from 0, of which 0 is one. `examples` are some of the stencil's lines, and `known` are fields that
/// are certain.
std::set<std::size_t> find_cuts(const Stencil& stencil, std::span<const std::string> examples,
                                std::span<const Span> known);

}  // namespace rowcall::detail::infer
