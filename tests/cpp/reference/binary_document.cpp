// A binary source as a document: a line for each record, and a byte of text for each of its bytes.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "document.hpp"
#include "mainframe.hpp"
#include "value/text.hpp"

namespace rowcall::reference {
namespace {

struct Word {
  std::size_t size = 0;  ///< Of what follows it.
  int part = 0;
};

std::size_t number_in(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number * 256 + static_cast<unsigned char>(byte);
  return number;
}

std::optional<Word> word_at(const RdwSpec& rdw, std::string_view rest, bool of_block) {
  if (rest.size() < 4) return {};
  std::string bytes{rest.substr(0, 4)};
  if (rdw.little_endian) std::ranges::reverse(bytes);
  if (rdw.little_endian && number_in(bytes.substr(0, 2)) == 0) std::ranges::rotate(bytes, bytes.begin() + 2);
  std::size_t length = number_in(bytes.substr(0, 2));
  int part = 0;
  if (of_block && !rdw.little_endian && length >= 0x8000) {
    length = number_in(bytes) - 0x8000'0000;
  } else if (!of_block && !rdw.little_endian && bytes[2] >= 1 && bytes[2] <= 3 && bytes[3] == 0) {
    part = static_cast<unsigned char>(bytes[2]);
  } else if (number_in(bytes.substr(2)) != 0) {
    return {};
  }
  const std::size_t own = rdw.counts_itself ? 4 : 0;
  if (length == 0 || length < own + (of_block ? 4 : part != 0 ? 1 : 0)) return {};
  return Word{length - own, part};
}

bool holds_only_segments(const RdwSpec& rdw, std::string_view bytes) {
  const auto word = word_at(rdw, bytes, false);
  if (!word || word->size + 4 > bytes.size()) return false;
  return word->size + 4 == bytes.size() || holds_only_segments(rdw, bytes.substr(word->size + 4));
}

bool has_last_segment(const RdwSpec& rdw, std::string_view bytes) {
  for (; !bytes.empty(); bytes.remove_prefix(1)) {
    const auto word = word_at(rdw, bytes, false);
    if (word && word->size + 4 == bytes.size()) return true;
  }
  return false;
}

}  // namespace

Document::Document(const LayoutSpec& spec, std::string name, std::string_view whole)
    : source(whole), encoding(std::move(name)) {
  if (source.size() < spec.header_bytes + spec.footer_bytes) {
    add_stop(true);
    return;
  }
  const std::string_view data = source.substr(0, source.size() - spec.footer_bytes);
  if (spec.framing == Framing::rdw) {
    add_described_records(spec, data);
    return;
  }
  const std::size_t length = spec.records[0].length.value_or(spec.length.value_or(0));
  for (std::size_t at = spec.header_bytes; at < data.size(); at += length) add_record(at, data.substr(at, length));
}

void Document::add_described_records(const LayoutSpec& spec, std::string_view data) {
  const bool blocks = spec.rdw.blocks == true;
  std::string record;
  std::size_t record_at = 0;
  std::size_t block_end = spec.header_bytes;
  bool open = false;
  for (std::size_t at = spec.header_bytes; at < data.size() || open || at < block_end;) {
    if (blocks && at == block_end) {
      const auto block = word_at(spec.rdw, data.substr(at), true);
      if (!block) return add_stop(true);
      block_end = (at += 4) + block->size;
    }
    const auto word = word_at(spec.rdw, data.substr(at), false);
    if (!word || (blocks && at + 4 + word->size > block_end) || open != (word->part >= 2)) return add_stop(true);
    const std::string_view segment = data.substr(at + 4, word->size);
    if (!open) record_at = at + 4;
    if (record.size() + word->size > spec.max_record_bytes) return add_stop(false);
    if (segment.size() < word->size) {
      if (blocks || word->part != 0 || has_last_segment(spec.rdw, segment)) return add_stop(true);
      last_is_cut = true;
      return add_record(record_at, segment);
    }
    open = word->part == 1 || word->part == 3;
    if (!open && at == spec.header_bytes && !spec.rdw.blocks && holds_only_segments(spec.rdw, segment))
      return add_stop(true);
    record += segment;
    at += 4 + word->size;
    if (!open) add_record(record_at, std::exchange(record, {}));
  }
}

void Document::add_record(std::size_t offset, std::string_view record) {
  add_line(text.size(), text.size() + record.size(), true);
  for (const char& byte : record) {
    const std::string character = decoded(encoding, {&byte, 1}).value_or("");
    text += character.size() == 1 ? character[0] : '\xFF';
  }
  text += '\n';
  (bytes += record) += '\n';
  offsets.resize(text.size(), offset);
  starts_byte.resize(text.size(), true);
  undecoded.resize(text.size(), false);
}

void Document::add_stop(bool for_damage) {
  add_record(0, {});
  lines.back().overlong = true;
  lost = for_damage;
}

std::string_view Document::bytes_of(std::string_view part) const {
  return std::string_view{bytes}.substr(static_cast<std::size_t>(part.data() - text.data()), part.size());
}

std::string Document::byte_by_byte(std::string_view part, bool for_reject) const {
  std::string shown;
  for (const char& byte : bytes_of(part)) {
    const std::optional<std::string> character = decoded(encoding, {&byte, 1});
    const char32_t code = character ? detail::first_character(*character).code : 0;
    const bool escaped = for_reject && (detail::is_invisible(code) || detail::columns_of(code) != 1 || code == '\\');
    shown += escaped ? fmt::format("\\x{:02X}", static_cast<unsigned char>(byte)) : character.value_or("\uFFFD");
  }
  return shown;
}

}  // namespace rowcall::reference
