#include "engine/ranges/replayer.hpp"

#include <fmt/format.h>

#include <rowcall/errors.hpp>

namespace rowcall::detail {

Replayer::Replayer(BlockStages& stages, Chunker& chunker, std::size_t slots, const RangeState& range)
    : PieceStages(stages, chunker, slots), range_(range), indexes_(slots) {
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
  indexes_[slot] = claimed_++;
  claim_as(range_.pieces.at(indexes_[slot]), slot, exact);
  return {true, !is_last(slot)};
}

void Replayer::prepare(std::size_t slot) { prepare_as(range_.pieces[indexes_[slot]], slot); }

Stages::Joined Replayer::join(std::size_t slot) {
  const Joined joined = stages_.join(slot);
  if (!is_last(slot) && joined != Joined::last) return joined;
  // The same bytes can part otherwise where the system's tables of encodings differ.
  if (!is_last(slot) || !stages_.has_batch(slot) || records_end(slot) != range_.end)
    throw Error(fmt::format("a range of {} does not end where it did when it was split", chunker_.name()));
  return Joined::last;
}

}  // namespace rowcall::detail
