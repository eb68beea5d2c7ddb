// Decides what each frame is. Each record type in turn takes its own from the lines that are left.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/block.hpp"

namespace rowcall::detail {

/// Frames, in order, in an array that may be rewritten.
using FrameList = std::span<std::uint32_t>;

struct Sifted {
  FrameList open;                        ///< Those that are a record or unknown.
  FrameList odd;                         ///< Those of them that may have a pattern.
  std::uint32_t first = Segment::never;  ///< The frame that is the file's first line, if the block has it.
  std::uint32_t last = Segment::never;
};

/// Marks blank lines, comments and headers in `kinds`, and the lines inside sets; the rest start as the catch-all's.
/// It may hold back the last record, if that could be the file's last.
Sifted sift_lines(Block& block);

/// Gives the frames of each record type, and sets their `kinds`.
std::vector<FrameList> recognise(Block& block, Sifted sifted);

/// Keeps in `list` the frames for which `keep(frame)` holds.
template <class Keep>
FrameList keep_if(FrameList list, Keep keep) {
  std::size_t kept = 0;
  for (const std::uint32_t frame : list) {
    list[kept] = frame;
    kept += keep(frame) ? 1 : 0;
  }
  return list.first(kept);
}

}  // namespace rowcall::detail
