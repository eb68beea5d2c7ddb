#include "engine/ranges/replayer.hpp"

#include <fmt/format.h>

#include <rowcall/errors.hpp>

namespace rowcall::detail {

Replayer::Replayer(BlockStages& stages, Chunker& chunker, std::size_t slots, const RangeState& range)
    : PieceStages(stages, chunker, slots), range_(range), slots_(slots) {
  require_unchanged(chunker.size() == range.source_bytes);
  if (range.membership.index != 0) resume();
}

void Replayer::require_unchanged(bool unchanged) const {
  if (!unchanged) throw IoError(fmt::format("{} has changed since it was split into ranges", chunker_.name()));
}

void Replayer::resume() {
  require_unchanged(chunker_.can_skip());
  claim_as(range_.head, 0, true);
  prepare_as(range_.head, 0);
  load_carried(range_.carried, stages_);
  chunker_.skip_to(range_.resume_at);
  claimed_end_ = range_.resume_at;
}

void Replayer::claim_as(const Piece& piece, std::size_t slot, bool exact) {
  chunker_.end_next_at(piece.end, piece.ending);
  require_unchanged(claim_piece(slot, exact).any && claimed_end_ == piece.end);
}

void Replayer::prepare_as(const Piece& piece, std::size_t slot) {
  require_unchanged(load_piece(slot).digest == piece.digest);
  stages_.prepare(slot);
}

Stages::Claimed Replayer::claim(std::size_t slot, bool exact) {
  if (exact && stages_.has_replay()) {
    slots_[slot].piece = claimed_ - 1;
    stages_.claim(slot, exact);
  } else {
    slots_[slot].piece = claimed_++;
    claim_as(range_.pieces.at(slots_[slot].piece), slot, exact);
  }
  return {true, claimed_ < range_.pieces.size()};
}

void Replayer::prepare(std::size_t slot) {
  if (stages_.is_replay(slot)) return stages_.prepare(slot);
  prepare_as(range_.pieces[slots_[slot].piece], slot);
}

Stages::Joined Replayer::join(std::size_t slot) {
  const Joined joined = stages_.join(slot);
  const bool all_read = slots_[slot].piece + 1 == range_.pieces.size();
  // After a lookahead, the splitting pass may have taken pieces beyond the one where a limit ended it.
  slots_[slot].is_last =
      joined == Joined::last ? all_read || stages_.block(slot).too_long : all_read && !stages_.has_replay();
  if (!is_last(slot) && joined != Joined::last) return joined;
  // The same bytes can part otherwise where the system's tables of encodings differ.
  if (!is_last(slot) || !stages_.has_batch(slot) || records_end(slot) != range_.end)
    throw Error(fmt::format("a range of {} does not end where it did when it was split", chunker_.name()));
  return Joined::last;
}

}  // namespace rowcall::detail
