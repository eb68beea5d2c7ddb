// Frames a file that has no lines by its bytes. The block's text then has one byte for each of them: the ASCII
// character that it stands for, or a byte that is not ASCII.
#pragma once

#include <cstdint>

#include "engine/block.hpp"

namespace rowcall::detail {

/// Each frame's `first` and `count` are the `WordPlace` from which it would be framed again.
void frame_binary(Block& block);

/// A record is blank only if no field could make a value of its blanks, and it is not cut off.
bool is_blank_record(const Block& block, std::uint32_t frame);

/// Rejects a last record that has fewer bytes than its descriptor word says.
void find_cut_record(Block& block);

}  // namespace rowcall::detail
