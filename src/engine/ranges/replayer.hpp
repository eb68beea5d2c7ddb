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

  /// Of a joined block.
  bool is_last(std::size_t slot) const { return slots_[slot].is_last; }

 private:
  void resume();
  void claim_as(const Piece& piece, std::size_t slot, bool exact);
  void prepare_as(const Piece& piece, std::size_t slot);
  void require_unchanged(bool unchanged) const;

  const RangeState& range_;
  struct Slot {
    std::size_t piece = 0;
    bool is_last = false;
  };
  std::vector<Slot> slots_;
  std::size_t claimed_ = 0;
};

}  // namespace rowcall::detail
