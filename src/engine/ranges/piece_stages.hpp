// What splitting a source and reading a range share: the usual stages, and a digest of each block's new bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/block_stages.hpp"
#include "engine/ranges/digest.hpp"
#include "engine/ranges/saved.hpp"

namespace rowcall::detail {

class PieceStages : public Stages {
 public:
  void finish(std::size_t slot, std::size_t thread) final { stages_.finish(slot, thread); }

 protected:
  PieceStages(BlockStages& stages, Chunker& chunker, std::size_t slots)
      : stages_(stages), chunker_(chunker), starts_(slots) {}

  Claimed claim_piece(std::size_t slot, bool exact) {
    const Claimed claimed = stages_.claim(slot, exact);
    if (!claimed.any) return claimed;
    const Chunk& chunk = stages_.block(slot).chunk;
    starts_[slot] = std::exchange(claimed_end_, chunk.offset + chunk.bytes.size() + chunk.unloaded);
    return claimed;
  }

  Piece load_piece(std::size_t slot) {
    Chunk& chunk = stages_.block(slot).chunk;
    chunker_.load(chunk);
    return piece_of(chunk, starts_[slot]);
  }

  /// The chunk's bytes from an offset in the source. A byte-order mark is in no chunk, but shows in the encoding.
  Piece piece_of(const Chunk& chunk, std::uint64_t start) const {
    const std::string_view bytes = chunk.bytes.view().substr(start - std::min(start, chunk.offset));
    return {chunk.offset + chunk.bytes.size(), chunk.ending, digest(bytes, digest(chunker_.encoding().name()))};
  }

  /// Where the records of a joined block end.
  std::uint64_t records_end(std::size_t slot) const {
    const Block& block = stages_.block(slot);
    return block.chunk.offset + block.source_consumed;
  }

  BlockStages& stages_;
  Chunker& chunker_;
  std::uint64_t claimed_end_ = 0;

 private:
  std::vector<std::uint64_t> starts_;  // Of the piece in each slot.
};

}  // namespace rowcall::detail
