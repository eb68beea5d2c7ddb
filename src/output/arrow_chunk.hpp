// Copies the engine's columns into Arrow's buffers, all in one piece of memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <rowcall/column.hpp>

#include "output/arrow_table.hpp"

namespace rowcall::detail {

/// One for each thread, used again for each chunk: `measure`, allocate, then `write`.
class ChunkWriter {
 public:
  /// The bytes that `write` needs, at any alignment. Throws `Error` if a column's text is too long for Arrow.
  std::size_t measure(std::span<const Column> columns, std::size_t rows);

  /// Writes the columns that were last measured.
  ArrowChunk write(std::byte* memory);

 private:
  struct Shape {
    bool has_nulls = false;
    std::size_t value_bytes = 0;
    std::size_t text_bytes = 0;
  };

  std::size_t padded(std::size_t bytes) const { return (bytes + alignment_ - 1) & ~(alignment_ - 1); }

  template <class T>
  T* take(std::size_t bytes);
  ArrowColumn write_column(const Column& column, const Shape& shape);
  void write_values(const Column& column, const Shape& shape, std::byte* out);

  std::span<const Column> columns_;
  std::size_t rows_ = 0;
  std::size_t alignment_ = 0;
  std::vector<Shape> shapes_;
  std::vector<std::uint8_t> flags_;
  std::byte* next_ = nullptr;
};

}  // namespace rowcall::detail
