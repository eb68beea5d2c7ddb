// Turns batches into Arrow chunks on the parsing threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <rowcall/reader.hpp>

#include "output/arrow_chunk.hpp"
#include "output/arrow_store.hpp"
#include "output/arrow_table.hpp"
#include "value/arena.hpp"

namespace rowcall::detail {

/// One batch, packed.
struct ArrowParcel final : Parcel {
  struct Piece {
    ArrowChunk chunk;                    ///< Of no rows, if the batch held none.
    std::shared_ptr<const void> memory;  ///< Only for `Lifetime::each_chunk`.
  };
  /// One for each table, and last the rejects.
  std::vector<Piece> pieces;
};

class ArrowPacker final : public Packer {
 public:
  /// Whether all chunks are freed together, or each by itself.
  enum class Lifetime : std::uint8_t { all_chunks, each_chunk };

  explicit ArrowPacker(Lifetime lifetime, std::shared_ptr<SparePages> spare = {})
      : lifetime_(lifetime), spare_(std::move(spare)) {}

  void start(std::size_t threads, std::uint64_t source_bytes) override;
  void pack(const Batch& batch, std::unique_ptr<Parcel>& parcel, std::size_t thread) override;

  /// What `pack` made of a delivered batch, to be moved from.
  static std::span<ArrowParcel::Piece> pieces_of(const Batch& batch);

  /// For `Lifetime::all_chunks`: the owner of every chunk.
  std::shared_ptr<const void> memory() const { return stores_; }

 private:
  struct alignas(64) Scratch {
    ChunkWriter writer;
    Arena rejects;
  };

  ArrowParcel::Piece pack_piece(std::span<const Column> columns, std::size_t rows, std::size_t thread);

  Lifetime lifetime_;
  std::shared_ptr<SparePages> spare_;
  std::vector<Scratch> scratch_;                     // By thread.
  std::shared_ptr<std::vector<ChunkStore>> stores_;  // By thread.
};

}  // namespace rowcall::detail
