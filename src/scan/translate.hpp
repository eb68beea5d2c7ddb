// Kernels for text that is cut before it is decoded. Text is padded on both sides.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowcall/types.hpp>

namespace rowcall::scan {

/// Writes `table[byte]` for each byte, and up to 32 bytes more.
void translate(std::string_view bytes, const std::array<std::uint8_t, 256>& table, char* out);

bool all_ascii(const char* text, const Span* spans, std::size_t count);

}  // namespace rowcall::scan
