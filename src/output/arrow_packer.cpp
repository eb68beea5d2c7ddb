#include "output/arrow_packer.hpp"

#include "output/reject_table.hpp"

namespace rowcall::detail {

void ArrowPacker::start(std::size_t threads, std::uint64_t source_bytes) {
  scratch_.resize(threads);
  if (lifetime_ == Lifetime::each_chunk) return;
  stores_ = std::make_shared<std::vector<ChunkStore>>();
  stores_->reserve(threads);
  for (std::size_t thread = 0; thread < threads; ++thread) stores_->emplace_back(source_bytes / threads, spare_);
}

void ArrowPacker::pack(const Batch& batch, std::unique_ptr<Parcel>& parcel, std::size_t thread) {
  if (!parcel) parcel = std::make_unique<ArrowParcel>();
  auto& pieces = static_cast<ArrowParcel&>(*parcel).pieces;
  pieces.clear();
  pieces.resize(batch.tables.size() + 1);
  for (std::size_t table = 0; table < batch.tables.size(); ++table) {
    const Rows& rows = batch.tables[table];
    if (rows.size != 0) pieces[table] = pack_piece(rows.columns, rows.size, thread);
  }
  if (!batch.rejects.empty()) {
    Arena& arena = scratch_[thread].rejects;
    arena.reset();
    pieces.back() = pack_piece(reject_columns(batch.rejects, arena), batch.rejects.size(), thread);
  }
}

std::span<ArrowParcel::Piece> ArrowPacker::pieces_of(const Batch& batch) {
  return static_cast<ArrowParcel&>(*batch.parcel).pieces;
}

ArrowParcel::Piece ArrowPacker::pack_piece(std::span<const Column> columns, std::size_t rows, std::size_t thread) {
  ChunkWriter& writer = scratch_[thread].writer;
  const std::size_t bytes = writer.measure(columns, rows);
  if (lifetime_ == Lifetime::all_chunks) {
    ChunkStore& store = (*stores_)[thread];
    std::byte* const memory = store.allocate(bytes);
    return {writer.write(memory, store.is_large()), nullptr};
  }
  auto memory = std::make_unique_for_overwrite<std::byte[]>(bytes);
  const ArrowChunk chunk = writer.write(memory.get(), false);
  return {chunk, std::shared_ptr<std::byte[]>(std::move(memory))};
}

}  // namespace rowcall::detail
