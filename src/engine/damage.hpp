// Faults that a frame has whatever its record type turns out to be.
#pragma once

#include <string>

#include "engine/block.hpp"

namespace rowcall::detail {

/// Lists the frames that do not decode, or break their format's syntax.
void find_damage(Block& block);

/// For text that does not decode.
std::string encoding_message(const Block& block);

}  // namespace rowcall::detail
