// Decides what each frame is. Each record type in turn takes its own from the lines that are left.
#pragma once

#include <cstdint>
#include <span>

#include "engine/block.hpp"

namespace rowcall::detail {

/// Frames, in order, in an array that may be rewritten.
using FrameList = std::span<std::uint32_t>;

struct Sifted {
  FrameList open;                        ///< Those whose first byte did not tell which record they are.
  FrameList odd;                         ///< Those of them that may have a pattern.
  std::uint32_t first = Segment::never;  ///< The frame that is the file's first line, if the block has it.
  std::uint32_t last = Segment::never;
};

/// Marks blank lines, comments and headers in `kinds`, and the lines inside sets; the rest start as the catch-all's.
/// It may hold back the last record, if that could be the file's last.
Sifted sift_lines(Block& block);

/// Sets the `kinds` of the open frames.
void recognise(Block& block, const Sifted& sifted);

FrameList frames_of(Block& block, Kind kind);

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
