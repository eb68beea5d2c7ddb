// Reads one range: takes up what the splitting pass carried to its start, and goes through the same blocks.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/ranges/piece_stages.hpp"

namespace rowcall::detail {

class Replayer final : public PieceStages {
 public:
  /// It and `prepare` throw `IoError` where the source is not the one that was split.
  Replayer(BlockStages& stages, Chunker& chunker, std::size_t slots, const RangeState& range);

  Claimed claim(std::size_t slot, bool exact) override;
  void prepare(std::size_t slot) override;
  Joined join(std::size_t slot) override;

  bool is_last(std::size_t slot) const { return indexes_[slot] + 1 == range_.pieces.size(); }

 private:
  void resume();
  void claim_as(const Piece& piece, std::size_t slot, bool exact);
  void prepare_as(const Piece& piece, std::size_t slot);
  void require_unchanged(bool unchanged) const;

  const RangeState& range_;
  std::vector<std::size_t> indexes_;  // Of the piece in each slot.
  std::size_t claimed_ = 0;
};

}  // namespace rowcall::detail
