// A table whose values lie in Arrow's buffers, one chunk for each block of the source that held rows of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <rowcall/schema.hpp>

namespace rowcall::detail {

constexpr std::size_t bit_bytes(std::size_t rows) { return (rows + 7) / 8; }

constexpr std::size_t value_bytes(Type type, std::size_t rows) {
  switch (type) {
    case Type::text: return (rows + 1) * sizeof(std::int32_t);
    case Type::boolean: return bit_bytes(rows);
    case Type::date: return rows * sizeof(std::int32_t);
    case Type::decimal: return rows * sizeof(Int128);
    default: return rows * sizeof(std::int64_t);
  }
}

/// One column of one chunk. A null's value is zero, or empty text.
struct ArrowColumn {
  /// In Arrow's order: validity bits (null if no row is null); values, bits or text offsets; text.
  std::array<const void*, 3> buffers{};
  std::size_t nulls = 0;

  bool is_null(std::size_t row) const { return nulls != 0 && !bit(buffers[0], row); }
  bool boolean(std::size_t row) const { return bit(buffers[1], row); }

  template <class Stored>
  Stored value(std::size_t row) const {
    return static_cast<const Stored*>(buffers[1])[row];
  }

  std::string_view text(std::size_t row) const {
    const auto* const bytes = static_cast<const char*>(buffers[2]);
    return {bytes + value<std::int32_t>(row), bytes + value<std::int32_t>(row + 1)};
  }

  /// The bytes in each of `buffers`, less padding.
  std::array<std::size_t, 3> sizes(Type type, std::size_t rows) const {
    return {nulls == 0 ? 0 : bit_bytes(rows), value_bytes(type, rows),
            type == Type::text ? static_cast<std::size_t>(value<std::int32_t>(rows)) : 0};
  }

 private:
  static bool bit(const void* bits, std::size_t row) {
    return (static_cast<const std::uint8_t*>(bits)[row / 8] >> (row % 8) & 1) != 0;
  }
};

struct ArrowChunk {
  std::size_t rows = 0;
  ArrowColumn* columns = nullptr;  ///< As in the table's schema.

  std::size_t bytes(const TableSchema& schema) const {
    std::size_t total = 0;
    for (std::size_t i = 0; i < schema.columns.size(); ++i) {
      for (const std::size_t size : columns[i].sizes(schema.columns[i].type.kind, rows)) total += size;
    }
    return total;
  }
};

/// It never changes once it is handed out, so any thread may read or export it.
struct ArrowTable {
  std::shared_ptr<const TableSchema> schema;
  std::shared_ptr<const void> memory;  ///< Owns all that the chunks point to.
  std::vector<ArrowChunk> chunks;      ///< In file order; none is empty.

  std::size_t rows() const {
    std::size_t total = 0;
    for (const ArrowChunk& chunk : chunks) total += chunk.rows;
    return total;
  }
};

}  // namespace rowcall::detail
