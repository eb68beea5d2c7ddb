// Overpunched signs, as the file's encoding spells them.
#pragma once

#include <span>

#include "engine/block.hpp"
#include "value/overpunch.hpp"

namespace rowcall::detail {

Zones zones_of(const Encoding& encoding);

/// As `read_plain_values`, for trimmed spans of the block's text.
void* read_zoned_values(Block& block, const Reading& reading, std::span<const Span> spans, State* states);

}  // namespace rowcall::detail
