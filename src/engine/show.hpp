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

/// Gives the problem the column and excerpt of a place in the physical text. The excerpt stays `within` that span.
void point_at(Problem& problem, const Block& block, Span within, Span place);

/// Where a place in the physical text is in the chunk. It is quickest for places in rising order.
std::size_t source_place(const Block& block, std::uint32_t at);

/// Part of the physical text, with `\xNN` for each byte of the source that did not decode.
std::string shown_text(const Block& block, Span span);

}  // namespace rowcall::detail
