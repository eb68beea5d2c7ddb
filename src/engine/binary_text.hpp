// The text of a binary file, which is decoded a field at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/block.hpp"

namespace rowcall::detail {

/// As UTF-8, with the byte 0xFF for what does not decode. It lasts until the next call.
std::string_view decode_field(Block& block, Span span);

/// Gives the text that `spans` then lie in, which is the block's own if all are ASCII. Empties those that do not
/// decode, and lists their rows.
const char* decode_column(Block& block, std::span<Span> spans, std::vector<std::uint32_t>& undecodable);

/// Rejects each row with a text field that does not decode.
void check_binary_text(Block& block, Table& table);

/// For `line`: as `decode_column`, but each byte is one character, or U+FFFD.
const char* decode_lines(Block& block, std::span<Span> spans);

/// For a drawing: one visible character for each byte.
std::string drawn(const Block& block, Span span);

/// For a message or a reject. In a binary file, a byte that is no visible character, or is a backslash, is `\xNN`.
std::string spelled_out(const Block& block, Span span);

}  // namespace rowcall::detail
