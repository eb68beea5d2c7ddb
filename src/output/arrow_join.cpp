#include "output/arrow_join.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "output/arrow_store.hpp"

namespace rowcall::detail {
namespace {

constexpr std::size_t short_chunk_rows = 2048;
constexpr std::size_t long_chunk_bytes = std::size_t{64} << 20U;  // Far below what 32-bit text offsets reach.
constexpr std::size_t alignment = 64;

/// Sets `count` bits from bit `at` on, where all are clear, to those of `bits`; or all of them, if that is null.
void append_bits(std::uint8_t* out, std::size_t at, const void* bits, std::size_t count) {
  out += at / 8;
  for (std::size_t i = 0; i < bit_bytes(count); ++i) {
    const unsigned mask = 0xFFU >> (8 - std::min<std::size_t>(8, count - 8 * i));
    const unsigned byte = bits == nullptr ? mask : static_cast<const std::uint8_t*>(bits)[i] & mask;
    const unsigned shifted = byte << (at % 8);
    out[i] |= static_cast<std::uint8_t>(shifted);
    if (shifted > 0xFFU) out[i + 1] |= static_cast<std::uint8_t>(shifted >> 8U);
  }
}

/// Makes one chunk of several.
class Joiner {
 public:
  Joiner(std::span<const ArrowChunk> chunks, ChunkStore& store) : chunks_(chunks), store_(store) {
    for (const ArrowChunk& chunk : chunks) rows_ += chunk.rows;
  }

  ArrowChunk join(const TableSchema& schema) {
    auto* const columns = allocate<ArrowColumn>(schema.columns.size() * sizeof(ArrowColumn));
    for (std::size_t i = 0; i < schema.columns.size(); ++i) {
      std::construct_at(columns + i, join_column(i, schema.columns[i].type.kind));
    }
    return {rows_, columns};
  }

 private:
  /// Consumers may read into padding, which must not show what the memory held before.
  template <class T>
  T* allocate(std::size_t bytes) {
    const std::size_t padded = (bytes + alignment - 1) & ~(alignment - 1);
    std::byte* memory = store_.allocate(padded + alignment);
    memory += -reinterpret_cast<std::uintptr_t>(memory) & (alignment - 1);
    std::memset(memory + bytes, 0, padded - bytes);
    return reinterpret_cast<T*>(memory);
  }

  ArrowColumn join_column(std::size_t column, Type type) {
    ArrowColumn joined;
    for (const ArrowChunk& chunk : chunks_) joined.nulls += chunk.columns[column].nulls;
    if (joined.nulls != 0) joined.buffers[0] = join_bits(column, 0);
    if (type == Type::boolean) {
      joined.buffers[1] = join_bits(column, 1);
    } else if (type == Type::text) {
      joined.buffers[1] = join_offsets(column);
      joined.buffers[2] = join_bytes(column, type, 2);
    } else {
      joined.buffers[1] = join_bytes(column, type, 1);
    }
    return joined;
  }

  const void* join_bits(std::size_t column, std::size_t buffer) {
    auto* const bits = allocate<std::uint8_t>(bit_bytes(rows_));
    std::memset(bits, 0, bit_bytes(rows_));
    std::size_t row = 0;
    for (const ArrowChunk& chunk : chunks_) {
      append_bits(bits, row, chunk.columns[column].buffers[buffer], chunk.rows);
      row += chunk.rows;
    }
    return bits;
  }

  const void* join_offsets(std::size_t column) {
    auto* const offsets = allocate<std::int32_t>(value_bytes(Type::text, rows_));
    std::int32_t* last = offsets;
    *last = 0;
    for (const ArrowChunk& chunk : chunks_) {
      const auto* const ends = static_cast<const std::int32_t*>(chunk.columns[column].buffers[1]) + 1;
      std::transform(ends, ends + chunk.rows, last + 1, [start = *last](std::int32_t end) { return start + end; });
      last += chunk.rows;
    }
    return offsets;
  }

  const void* join_bytes(std::size_t column, Type type, std::size_t buffer) {
    const auto size_in = [&](const ArrowChunk& chunk) { return chunk.columns[column].sizes(type, chunk.rows)[buffer]; };
    std::size_t total = 0;
    for (const ArrowChunk& chunk : chunks_) total += size_in(chunk);
    auto* const bytes = allocate<std::byte>(total);
    std::byte* next = bytes;
    for (const ArrowChunk& chunk : chunks_) {
      next = std::copy_n(static_cast<const std::byte*>(chunk.columns[column].buffers[buffer]), size_in(chunk), next);
    }
    return bytes;
  }

  std::span<const ArrowChunk> chunks_;
  ChunkStore& store_;
  std::size_t rows_ = 0;
};

}  // namespace

ArrowTable copy_joined(const ArrowTable& table, std::shared_ptr<SparePages> spare) {
  const auto store = std::make_shared<ChunkStore>(0, std::move(spare));
  ArrowTable joined{table.schema, store, {}};
  for (std::span rest{table.chunks}; !rest.empty();) {
    std::size_t count = 1;
    for (std::size_t bytes = rest[0].bytes(*table.schema); count < rest.size(); ++count) {
      bytes += rest[count].bytes(*table.schema);
      if (bytes > long_chunk_bytes) break;
    }
    joined.chunks.push_back(Joiner{rest.first(count), *store}.join(*table.schema));
    rest = rest.subspan(count);
  }
  return joined;
}

bool is_worth_joining(const ArrowTable& table) {
  return table.chunks.size() > 2 && table.rows() < short_chunk_rows * table.chunks.size();
}

}  // namespace rowcall::detail
