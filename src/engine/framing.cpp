#include "engine/framing.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "scan/framers.hpp"
#include "value/text.hpp"

namespace rowcall::detail {
namespace {

constexpr char control_z = '\x1A';

std::size_t character_size(char lead) {
  return static_cast<std::size_t>(std::clamp(std::countl_one(static_cast<std::uint8_t>(lead)), 1, 4));
}

/// Gives a character of two source bytes a second start, inside it, so that positions count those bytes.
void mark_second_bytes(Block& block) {
  for (std::size_t at = 0; at + 1 < block.text.size(); ++at) {
    if (static_cast<std::uint8_t>(block.text[at]) < 0xC0 || block.text[at] == '\xFF') continue;
    if (!block.setup.stated_encoding.has_single_byte_for(block.text.substr(at, character_size(block.text[at])))) {
      block.starts[(at + 1) / window_bytes] |= std::uint64_t{1} << ((at + 1) % window_bytes);
    }
  }
}

/// The set that is still open where `frame` starts, or else that frame. A line is too long before it is known to be
/// blank, a comment or a record by itself, so a small block could only blame that set.
std::uint32_t open_set_at(const Block& block, std::uint32_t frame) {
  const Buffer<Role>& roles = block.sets.roles;
  std::size_t blanks = 0;
  std::uint32_t at = frame;
  for (; at > 0 && (roles[at - 1] == Role::blank || roles[at - 1] == Role::comment); --at)
    blanks += roles[at - 1] == Role::blank ? 1 : 0;
  if (at == 0 || roles[at - 1] == Role::alone || blanks >= block.plan->spec.blank_lines) return frame;
  while (roles[--at] != Role::set) {
  }
  return at;
}

void enforce_limit(Block& block) {
  const std::size_t limit = block.plan->spec.max_record_bytes;
  if (block.text.size() <= limit) return;
  const auto frames = block.frames();
  auto first = static_cast<std::uint32_t>(
      std::ranges::find_if(frames, [limit](const Frame& frame) { return frame.span().size() > limit; }) -
      frames.begin());
  for (const DelimitedFrames::Fault& fault : block.rows.faults) {
    if (fault.reach - frames[fault.frame].begin > limit) first = std::min(first, fault.frame);
  }
  if (first < frames.size()) {
    hold_back(block, block.format() == Format::keyvalue ? open_set_at(block, first) : first);
  } else {
    // What is left is the start of one record; but after a set, the lines that may end it do not count.
    const std::string_view rest = block.text.substr(block.framed->consumed);
    const bool sets = block.format() == Format::keyvalue;
    const std::size_t last_line = sets ? block.sets.plain_lines.consumed - block.framed->consumed : 0;
    const std::size_t size = rest.substr(last_line).find_last_not_of("\r\x1A") + 1;
    if (std::max<std::size_t>(size, block.sets.open_set_bytes) <= limit) return;
  }
  block.too_long = true;
}

Finding undecodable(const Block& block, std::uint32_t frame) {
  const Span span = block.frame(frame).span();
  std::uint32_t at = span.begin;
  for (std::size_t size = 0; at < span.end; at += static_cast<std::uint32_t>(size)) {
    size = character_size(block.text[at]);
    if (!is_utf8(block.text_of({at, span.end}).substr(0, size))) break;
  }
  return {frame, Code::encoding,
          fmt::format(R"(the text is not valid {}; set "encoding" to the file's own)", block.setup.encoding->name()),
          Span{at, at + 1}};
}

Finding bad_quote(const DelimitedFrames::Fault& fault) {
  const char* const message =
      fault.kind == QuoteFault::text_after
          ? R"(text follows the quote that closes this value; if quotes are plain text here, set "quote": null)"
      : fault.kind == QuoteFault::unclosed
          ? R"(this quote is not closed at the end of a value; if quotes are plain text here, set "quote": null)"
          : R"(this quote closes only on a later line that looks like a row of its own; set "multiline" to true if values hold line breaks)";
  return {fault.frame, Code::quote, message, Span{fault.quote, fault.quote + 1}};
}

void find_bad_lines_in_sets(Block& block) {
  const Buffer<Role>& roles = block.sets.roles;
  for (const Role* role = roles.begin(); (role = std::find(role, roles.end(), Role::no_separator)) != roles.end();) {
    const Frame& line = block.frame(static_cast<std::uint32_t>(role - roles.begin()));
    while (*role != Role::set) --role;
    const auto set = static_cast<std::uint32_t>(role - roles.begin());
    block.damage.push_back({set, Code::syntax,
                            fmt::format("expected a key, {} and a value, found {}",
                                        in_quotes(block.plan->spec.separator), in_quotes(block.text_of(line.span()))),
                            line.span()});
    role += block.frame(set).count + 1;
  }
}

}  // namespace

void decode_text(Block& block) {
  const bool last = block.chunk.ending == Ending::file;
  block.arena.reset();
  block.text = block.chunk.bytes.view();
  if (block.setup.encoding->kind() != Encoding::Kind::utf8) {
    if (!block.decoder) block.decoder.emplace(*block.setup.encoding);
    block.decoder->decode(block.text, last, block.decoded);
    block.text = block.decoded.view();
  }
  if (last && block.text.ends_with(control_z)) block.text.remove_suffix(1);
}

void frame_text(Block& block, std::uint32_t single_lines_until) {
  const Setup& setup = block.setup;
  block.plan = &setup.plan();
  block.too_long = false;
  const Ending ending = block.chunk.ending;
  if (block.format() == Format::delimited) {
    scan::delimited(block.text, ending, setup.dialect, block.rows, single_lines_until);
    block.framed = &block.rows;
  } else if (block.format() == Format::keyvalue) {
    scan::sets(block.text, ending, setup.set_syntax, block.sets);
    block.framed = &block.sets;
  } else {
    scan::lines(block.text, ending, block.lines);
    block.ascii = scan::is_ascii(block.text);
    block.wide_positions = !block.ascii && setup.unit != Unit::utf8_byte;
    if (block.wide_positions) scan::character_starts(block.text, block.starts);
    if (block.wide_positions && setup.unit == Unit::double_byte) mark_second_bytes(block);
  }
  enforce_limit(block);
}

void hold_back(Block& block, std::uint32_t frame) {
  block.framed->consumed = block.frame(frame).begin;
  block.framed->lines = block.frame(frame).line;
  block.framed->list.truncate(frame);
  if (block.format() == Format::keyvalue) block.sets.roles.truncate(frame);
  std::erase_if(block.rows.faults, [frame](const DelimitedFrames::Fault& fault) { return fault.frame >= frame; });
}

void find_damage(Block& block) {
  block.damage.clear();
  if (!block.ascii && !is_utf8(block.text.substr(0, block.framed->consumed))) {
    for (std::uint32_t frame = 0; frame < block.frames().size(); ++frame) {
      if (!is_utf8(block.text_of(block.frame(frame).span()))) block.damage.push_back(undecodable(block, frame));
    }
  }
  for (const DelimitedFrames::Fault& fault : block.rows.faults) block.damage.push_back(bad_quote(fault));
  if (block.format() == Format::keyvalue) find_bad_lines_in_sets(block);
  std::ranges::stable_sort(block.damage, {}, &Finding::frame);
}

std::size_t source_size(Block& block, std::size_t size) {
  if (size == block.text.size() && block.chunk.ending != Ending::unknown) return block.chunk.bytes.size();
  if (!block.decoder) return size;
  return block.decoder->source_size(block.chunk.bytes.view(), block.text.substr(0, size));
}

std::string limit_message(const LayoutSpec& spec) {
  const bool quotes = spec.format == Format::delimited && spec.quote && spec.multiline != false;
  return fmt::format(R"(this {} is longer than "max_record_bytes" ({}){})",
                     spec.format == Format::keyvalue ? "set" : "record", spec.max_record_bytes,
                     quotes ? R"(; if a quote is left open, "multiline": false rejects only its line)" : "");
}

}  // namespace rowcall::detail
