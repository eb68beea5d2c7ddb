// Kernels that turn a block's columns into Arrow's buffers.
#pragma once

#include <cstddef>
#include <cstdint>

#include <rowcall/column.hpp>
#include <rowcall/types.hpp>

namespace rowcall::scan {

std::size_t text_bytes(const Span* spans, std::size_t count);

/// Writes `count + 1` offsets, and the text with up to 64 bytes more.
void pack_text(const char* text, const Span* spans, std::size_t count, std::int32_t* offsets, char* out);

/// Writes a bit for each byte, which is 0 or 1, and up to 8 bytes more. Gives the number of ones.
std::size_t pack_bits(const std::uint8_t* zero_or_one, std::size_t count, std::uint8_t* bits);

bool all_valid(const State* states, std::size_t count);

bool any_failed(const State* states, std::size_t count);

/// Copies past the caches, for memory that will not be read soon. `to` and the size are multiples of 16.
void copy_out(const std::byte* from, std::size_t size, std::byte* to);
/// Before another thread may read what `copy_out` wrote.
void finish_copying_out();

/// Writes `count + 1` offsets, if the spans follow each other from 0 with no gap.
bool offsets_of(const Span* spans, std::size_t count, std::int32_t* offsets);

}  // namespace rowcall::scan
