#include "engine/binary_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/cutting.hpp"
#include "engine/damage.hpp"
#include "scan/pack.hpp"
#include "scan/translate.hpp"
#include "value/text.hpp"

namespace rowcall::detail {
namespace {

/// Puts each span's text, as `append(span, out)` writes it, into a new padded text.
template <class Append>
const char* rewrite(Block& block, std::span<Span> spans, Append append) {
  constexpr std::size_t padding = PaddedText::padding;
  const std::size_t most = Decoder::max_growth * scan::text_bytes(spans.data(), spans.size());
  char* const text = std::fill_n(block.arena.allocate<char>(most + 2 * padding), padding, '\0');
  char* out = text;
  for (Span& span : spans) {
    const auto begin = static_cast<std::uint32_t>(out - text);
    out = append(span, out);
    span = {begin, static_cast<std::uint32_t>(out - text)};
  }
  block.arena.shrink_last(std::fill_n(out, padding, '\0'));
  return text;
}

/// Empty if the byte is no visible character by itself.
std::string_view visible_character(const Block& block, char byte) {
  const std::string_view text = block.setup.encoding->character(byte);
  const Character character = first_character(text);
  return character.size == 0 || is_invisible(character.code) || columns_of(character.code) != 1 ? "" : text;
}

}  // namespace

std::string_view decode_field(Block& block, Span span) {
  const std::string_view bytes = span.in(block.binary.bytes);
  if (block.setup.encoding->kind() == Encoding::Kind::utf8) return bytes;
  if (!block.binary.decoder) block.binary.decoder.emplace(*block.setup.encoding);
  block.binary.decoder->decode(bytes, true, block.binary.field);
  return block.binary.field.view();
}

const char* decode_column(Block& block, std::span<Span> spans, std::vector<std::uint32_t>& undecodable) {
  if (scan::all_ascii(block.text.data(), spans.data(), spans.size())) return block.text.data();
  const bool may_fail = !block.setup.encoding->decodes_any_bytes();
  return rewrite(block, spans, [&](const Span& span, char* out) {
    const std::string_view text = decode_field(block, span);
    if (!may_fail || is_utf8(text)) return std::ranges::copy(text, out).out;
    undecodable.push_back(static_cast<std::uint32_t>(&span - spans.data()));
    return out;
  });
}

void check_binary_text(Block& block, Table& table) {
  if (block.setup.encoding->decodes_any_bytes()) return;
  for (std::size_t index = 0; index < table.record->fields.size(); ++index) {
    const Field& field = table.record->fields[index];
    if (field.formula || field.group || field.name.empty() || field.reading.type.kind != Type::text) continue;
    const Span* const spans = cut_field(block, table, index);
    if (scan::all_ascii(block.text.data(), spans, table.size())) continue;
    for (std::size_t row = 0; row < table.size(); ++row) {
      if (!table.is_placed(row) || is_utf8(decode_field(block, spans[row]))) continue;
      table.reject_broken(
          row, {.code = Code::encoding, .message = encoding_message(block), .place = spans[row], .field = field.name});
    }
  }
}

const char* decode_lines(Block& block, std::span<Span> spans) {
  if (scan::all_ascii(block.text.data(), spans.data(), spans.size())) return block.text.data();
  return rewrite(block, spans, [&](Span span, char* out) {
    for (const char byte : span.in(block.binary.bytes)) {
      const std::string_view text = block.setup.encoding->character(byte);
      out = std::ranges::copy(text == "\xFF" ? std::string_view{"\uFFFD"} : text, out).out;
    }
    return out;
  });
}

std::string drawn(const Block& block, Span span) {
  std::string text;
  for (const char byte : span.in(block.binary.bytes)) {
    const std::string_view character = visible_character(block, byte);
    text += character.empty() ? "\u00B7" : character;
  }
  return text;
}

std::string spelled_out(const Block& block, Span span) {
  if (!block.plan->binary) return std::string{block.text_of(span)};
  std::string text;
  for (const char byte : span.in(block.binary.bytes)) {
    const std::string_view character = visible_character(block, byte);
    if (character.empty() || character == "\\") {
      text += fmt::format("\\x{:02X}", static_cast<std::uint8_t>(byte));
    } else {
      text += character;
    }
  }
  return text;
}

}  // namespace rowcall::detail
