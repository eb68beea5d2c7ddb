// Values and places, as a problem shows them.
#pragma once

#include <string>

#include "engine/block.hpp"

namespace rowcall::detail {

std::string show(const Cell& cell);

/// The line, from the block's first, on which a finding stands.
std::uint32_t line_in_block(const Block& block, const Finding& finding);

/// Its line number counts from `lines_before`.
Problem problem_of(const Block& block, const Finding& finding, std::uint64_t lines_before);

/// Of a place in `text`, with its column and excerpt.
void point_at(Problem& problem, std::string_view text, Span place);

}  // namespace rowcall::detail
