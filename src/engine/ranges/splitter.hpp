// The splitting pass: a whole read that notes its blocks, and saves what is carried about every so many bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/ranges/piece_stages.hpp"

namespace rowcall::detail {

class Splitter final : public PieceStages {
 public:
  /// Throws `UsageError`.
  Splitter(BlockStages& stages, Chunker& chunker, std::size_t slots, std::uint64_t split_bytes);

  Claimed claim(std::size_t slot, bool exact) override {
    return exact && stages_.has_replay() ? stages_.claim(slot, exact) : claim_piece(slot, exact);
  }
  void prepare(std::size_t slot) override;
  Joined join(std::size_t slot) override;

  /// Once the last block is joined. `options` are those that each range is to be read with.
  std::vector<Range> take_ranges(const LayoutSpec& spec, const Options& options, bool complete);

 private:
  void start_range(std::uint64_t begin, std::uint64_t resume_at);

  std::uint64_t split_bytes_;
  std::vector<Piece> pieces_;  // Of each slot.
  std::vector<RangeState> ranges_;
  std::optional<Piece> head_;
};

}  // namespace rowcall::detail
