#include "draft/infer/sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include <rowcall/errors.hpp>
#include <rowcall/frame/lines.hpp>

#include "input/chunker.hpp"
#include "value/text.hpp"

namespace rowcall::detail::infer {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{32} << 10U;
constexpr std::size_t usual_head_bytes = std::size_t{256} << 10U;
constexpr std::size_t most_head_bytes = std::size_t{16} << 20U;
/// The head grows past its usual size until it has so many.
constexpr std::ptrdiff_t least_head_lines = 20;

std::string decoded(const Encoding& encoding, std::string_view raw, bool last) {
  if (encoding.kind() == Encoding::Kind::utf8) return std::string{raw};
  PaddedText text;
  Decoder{encoding}.decode(raw, last, text);
  return std::string{text.view()};
}

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' && !is_line_end(c) && c != '\t'; }

void refuse_unless_text(std::string_view text, const Encoding& encoding) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
    throw UsageError("it has no text to infer a layout from");
  }
  const std::string_view start = text.substr(text.find_first_not_of(" \t\r\n"), 200);
  const bool is_json = (start.starts_with('{') || start.starts_with('[')) &&
                       start.find("\":") != std::string_view::npos &&
                       start[std::min(start.find_first_not_of("[{ \t\r\n"), start.size() - 1)] == '"';
  if (is_json || start.starts_with("<?xml")) {
    throw UsageError(fmt::format("it is {}, not a flat file", is_json ? "JSON" : "XML"));
  }
  // One control character may be the delimiter.
  const auto first = std::ranges::find_if(text, [](char c) { return is_control(c) && c != '\0'; });
  const char spared = first == text.end() ? ' ' : *first;
  const auto controls = std::ranges::count_if(text, [&](char c) { return is_control(c) && c != spared; });
  if (controls * 20 > std::ssize(text) || (!is_utf8(text) && text.find('\0') != std::string_view::npos)) {
    throw UsageError(
        "it is not text; give its encoding if it is UTF-16 or EBCDIC, or import its copybook if it has binary fields");
  }
  if (is_utf8(text)) return;
  const Lines lines = lines_of(text);
  const auto line = std::ranges::find_if_not(lines, is_utf8);
  throw UsageError(fmt::format("the line {} is not {} text; give the file's encoding, such as windows-1252",
                               in_quotes(*line), encoding.name()));
}

bool has_odd_quotes(std::string_view text) { return std::ranges::count(text, '"') % 2 != 0; }

/// Drops the line, or else the character, that the cut may have broken, and closes a quoted value that it did.
void mend_end(std::string& head) {
  const std::size_t line_end = head.find_last_of("\r\n");
  if (line_end == std::string::npos) {
    while (!head.empty() && !chars::is_ascii(head.back())) head.pop_back();
    return;
  }
  head.resize(head.find_last_not_of("\r\n", line_end) + 1);
  head += has_odd_quotes(head) ? "\"\n" : "\n";
}

/// Drops the line that the cut may have broken, and the rest of a quoted value that it did.
void mend_start(std::string& tail) {
  std::size_t start = tail.find_first_of("\r\n");
  for (bool inside = start != std::string::npos && has_odd_quotes(tail.substr(start)); inside && start < tail.size();) {
    const std::size_t next = tail.find_first_of("\r\n", start + 1);
    inside = !has_odd_quotes(std::string_view{tail}.substr(start, next - start));
    start = next;
  }
  tail.erase(0, start);
}

}  // namespace

Sample take_sample(const Input& input) {
  const LayoutSpec lines{.format = Format::fixed};
  const Encoding stated{input.options().encoding.value_or(lines.encoding)};
  Chunker chunker{input.open(), lines, stated};
  chunker.settle_encoding();

  std::string head;
  std::ptrdiff_t line_ends = 0;
  std::array<Chunk, 2> latest;  // Of a plain file, only those that turn out to be the last are loaded.
  std::size_t beyond = 0;
  do {
    input.pause();
    Chunk& chunk = latest[beyond % 2];
    chunker.claim(chunk, {}, chunk_bytes, false);
    if (head.size() >= (line_ends < least_head_lines ? most_head_bytes : usual_head_bytes)) {
      ++beyond;
      continue;
    }
    chunker.load(chunk);
    head += chunk.bytes.view();
    line_ends += std::ranges::count_if(chunk.bytes.view(), is_line_end);
  } while (chunker.has_more());

  Sample sample{.head = {}, .strays = {}, .tail = {}, .whole = beyond <= latest.size()};
  std::string tail;
  for (std::size_t index = beyond - std::min(beyond, latest.size()); index < beyond; ++index) {
    chunker.load(latest[index % 2]);
    (sample.whole ? head : tail) += latest[index % 2].bytes.view();
  }
  sample.head = decoded(chunker.encoding(), head, sample.whole);
  if (!sample.whole) {
    mend_end(sample.head);
    sample.tail = decoded(chunker.encoding(), tail, true);
    mend_start(sample.tail);
  }
  std::string& end = sample.whole ? sample.head : sample.tail;
  const std::size_t last = end.find_last_not_of("\r\n");
  if (last != std::string::npos && end[last] == '\x1A') end.resize(last);
  refuse_unless_text(sample.text(), chunker.encoding());
  return sample;
}

Lines lines_of(std::string_view text) {
  Frames frames;
  frame_lines(PaddedText{text}.view(), Ending::file, frames);
  Lines lines;
  for (const Frame& frame : frames.list) lines.push_back(frame.span().in(text.data()));
  return lines;
}

}  // namespace rowcall::detail::infer
