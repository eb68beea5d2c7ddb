// Copies the engine's columns into Arrow's buffers, all in one piece of memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <rowcall/column.hpp>

#include "output/arrow_table.hpp"
#include "value/arena.hpp"

namespace rowcall::detail {

/// One for each thread, used again for each chunk: `measure`, allocate, then `write`.
class ChunkWriter {
 public:
  /// The bytes that `write` needs, at any alignment. Throws `Error` if a column's text is too long for Arrow.
  std::size_t measure(std::span<const Column> columns, std::size_t rows);

  /// Writes the columns that were last measured; `past_caches` if they will not be read soon.
  ArrowChunk write(std::byte* memory, bool past_caches);

 private:
  struct Shape {
    bool has_nulls = false;
    std::size_t value_bytes = 0;
    std::size_t text_bytes = 0;
    std::int32_t* offsets = nullptr;
    bool end_to_end = false;  // Its text is as Arrow wants it, and `offsets` are written.
  };

  std::size_t padded(std::size_t bytes) const { return (bytes + alignment_ - 1) & ~(alignment_ - 1); }

  /// Each buffer is built here, in cache, and then placed.
  template <class T>
  T* room_for(std::size_t bytes) {
    return reinterpret_cast<T*>(scratch_.allocate<std::byte>(bytes + Arena::slack));
  }
  const void* place(void* buffer, std::size_t bytes);
  /// For a buffer whose end may not be written over.
  const void* place_as_is(const void* buffer, std::size_t bytes);
  const void* place_whole(const void* buffer, std::size_t bytes);
  ArrowColumn write_column(const Column& column, const Shape& shape);
  const void* write_values(const Column& column, const Shape& shape);

  std::span<const Column> columns_;
  std::size_t rows_ = 0;
  std::size_t alignment_ = 0;
  std::vector<Shape> shapes_;
  Arena scratch_, offsets_;
  bool past_caches_ = false;
  std::byte* next_ = nullptr;
};

}  // namespace rowcall::detail
