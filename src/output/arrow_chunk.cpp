#include "output/arrow_chunk.hpp"

#include <cstring>
#include <new>
#include <utility>

#include <rowcall/errors.hpp>
#include <rowcall/limits.hpp>

#include "scan/pack.hpp"

namespace rowcall::detail {
namespace {

/// Arrow advises 64. In a short chunk of many columns that would be mostly padding, and 16 suits every type.
constexpr std::size_t alignment_for(std::size_t rows) { return rows < 512 ? 16 : 64; }

/// Copies values of `Words` words each, with zero for a null: its cell may hold anything. No branch, so it vectorises.
template <class Word, std::size_t Words>
void copy_valid(const void* cells, const State* states, std::size_t rows, Word* __restrict out) {
  for (std::size_t row = 0; row < rows; ++row) {
    const auto keep = static_cast<Word>(Word{0} - Word{states[row] == State::valid});
    for (std::size_t i = row * Words; i < (row + 1) * Words; ++i) {
      Word word;
      std::memcpy(&word, static_cast<const std::byte*>(cells) + i * sizeof(Word), sizeof(Word));
      out[i] = word & keep;
    }
  }
}

}  // namespace

std::size_t ChunkWriter::measure(std::span<const Column> columns, std::size_t rows) {
  columns_ = columns;
  rows_ = rows;
  alignment_ = alignment_for(rows);
  shapes_.clear();
  offsets_.reset();
  std::size_t total = alignment_ + padded(columns.size() * sizeof(ArrowColumn));
  for (const Column& column : columns) {
    Shape& shape = shapes_.emplace_back(
        Shape{.has_nulls = !scan::all_valid(column.states, rows), .value_bytes = value_bytes(column.type.kind, rows)});
    if (column.type.kind == Type::text) {
      const Span* const spans = column.values<Span>().data();
      shape.offsets = offsets_.allocate<std::int32_t>(rows + 1 + Arena::slack / sizeof(std::int32_t));
      shape.end_to_end = scan::offsets_of(spans, rows, shape.offsets);
      shape.text_bytes = shape.end_to_end ? spans[rows - 1].end : scan::text_bytes(spans, rows);
    }
    if (shape.text_bytes > max_block_text_bytes) {
      throw Error(
          "one block of the source gives more text in one column than an Arrow array holds (max_block_text_bytes)");
    }
    total += (shape.has_nulls ? padded(bit_bytes(rows)) : 0) + padded(shape.value_bytes) + padded(shape.text_bytes);
  }
  return total;
}

ArrowChunk ChunkWriter::write(std::byte* memory, bool past_caches) {
  past_caches_ = past_caches;
  next_ = memory + (-reinterpret_cast<std::uintptr_t>(memory) & (alignment_ - 1));
  auto* const packed =
      reinterpret_cast<ArrowColumn*>(std::exchange(next_, next_ + padded(columns_.size() * sizeof(ArrowColumn))));
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    new (packed + i) ArrowColumn(write_column(columns_[i], shapes_[i]));
  }
  if (past_caches) scan::finish_copying_out();
  return {rows_, packed};
}

const void* ChunkWriter::place(void* buffer, std::size_t bytes) {
  // Consumers may read into padding, which must not show what the memory held before.
  std::memset(static_cast<std::byte*>(buffer) + bytes, 0, Arena::slack);
  return place_whole(buffer, padded(bytes));
}

const void* ChunkWriter::place_whole(const void* buffer, std::size_t bytes) {
  if (past_caches_) {
    scan::copy_out(static_cast<const std::byte*>(buffer), bytes, next_);
  } else {
    std::memcpy(next_, buffer, bytes);
  }
  return std::exchange(next_, next_ + bytes);
}

const void* ChunkWriter::place_as_is(const void* buffer, std::size_t bytes) {
  const std::size_t whole = bytes & ~(alignment_ - 1);
  const void* const start = place_whole(buffer, whole);
  std::byte* const rest = room_for<std::byte>(bytes - whole);
  std::memcpy(rest, static_cast<const std::byte*>(buffer) + whole, bytes - whole);
  place(rest, bytes - whole);
  return start;
}

ArrowColumn ChunkWriter::write_column(const Column& column, const Shape& shape) {
  ArrowColumn packed;
  if (shape.has_nulls) {
    // The cells of a kept row are null or valid, so its states are the bits.
    static_assert(State::null == State{0} && State::valid == State{1});
    auto* const bits = room_for<std::uint8_t>(bit_bytes(rows_));
    packed.nulls = rows_ - scan::pack_bits(reinterpret_cast<const std::uint8_t*>(column.states), rows_, bits);
    packed.buffers[0] = place(bits, bit_bytes(rows_));
  }
  if (column.type.kind == Type::text) {
    char* const text = shape.end_to_end ? nullptr : room_for<char>(shape.text_bytes);
    if (text != nullptr) scan::pack_text(column.text, column.values<Span>().data(), rows_, shape.offsets, text);
    packed.buffers[1] = place(shape.offsets, shape.value_bytes);
    packed.buffers[2] = text != nullptr ? place(text, shape.text_bytes) : place_as_is(column.text, shape.text_bytes);
  } else {
    packed.buffers[1] = write_values(column, shape);
  }
  scratch_.reset();
  return packed;
}

const void* ChunkWriter::write_values(const Column& column, const Shape& shape) {
  if (column.type.kind != Type::boolean && (!shape.has_nulls || column.zero_if_null))
    return place_as_is(column.data, shape.value_bytes);
  std::byte* const out = room_for<std::byte>(shape.value_bytes);
  if (column.type.kind == Type::boolean) {
    auto* const flags = room_for<std::uint8_t>(rows_);
    copy_valid<std::uint8_t, 1>(column.data, column.states, rows_, flags);
    scan::pack_bits(flags, rows_, reinterpret_cast<std::uint8_t*>(out));
  } else if (column.type.kind == Type::date) {
    copy_valid<std::uint32_t, 1>(column.data, column.states, rows_, reinterpret_cast<std::uint32_t*>(out));
  } else if (column.type.kind == Type::decimal) {
    copy_valid<std::uint64_t, 2>(column.data, column.states, rows_, reinterpret_cast<std::uint64_t*>(out));
  } else {
    copy_valid<std::uint64_t, 1>(column.data, column.states, rows_, reinterpret_cast<std::uint64_t*>(out));
  }
  return place(out, shape.value_bytes);
}

}  // namespace rowcall::detail
