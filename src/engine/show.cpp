#include "engine/show.hpp"

#include <algorithm>

#include <rowcall/values/characters.hpp>
#include <rowcall/values/format.hpp>

#include "value/text.hpp"

namespace rowcall::detail {
namespace {

std::string_view first_bytes(std::string_view text) {
  std::size_t size = std::min(text.size(), max_excerpt_bytes);
  while (size > 0 && size < text.size() && chars::continues_character(text[size])) --size;
  return text.substr(0, size);
}

std::string_view last_bytes(std::string_view text) {
  if (text.size() <= max_excerpt_bytes) return text;
  text.remove_prefix(text.size() - max_excerpt_bytes);
  while (!text.empty() && chars::continues_character(text.front())) text.remove_prefix(1);
  return text;
}

/// In the physical text.
Span place_of(const Block& block, const Finding& finding) {
  const Frame& frame = block.frame(finding.frame);
  const Span place = finding.place.value_or(Span{frame.begin, frame.begin});
  const std::uint32_t begin = block.physical_place(place.begin);
  return {begin, place.size() == 0 ? begin : block.physical_place(place.end - 1) + 1};
}

}  // namespace

std::string show(const Cell& cell) {
  if (cell.state != State::valid) return cell.state == State::null ? "null" : "unknown";
  const auto* const text = std::get_if<std::string>(&cell.value);
  return text != nullptr ? in_quotes(*text) : to_string(cell.value);
}

std::uint32_t line_in_block(const Block& block, const Finding& finding) {
  const Frame& frame = block.frame(finding.frame);
  if (block.format() == Format::fixed && !block.setup.joins) return frame.line;
  return frame.line +
         count_line_ends(block.physical, {block.physical_place(frame.begin), place_of(block, finding).begin});
}

void point_at(Problem& problem, std::string_view text, Span place) {
  const std::string_view above = text.substr(0, place.begin);
  const std::string_view before = above.substr(above.find_last_of("\r\n") + 1);
  const std::uint32_t end = find_line_end(text.substr(0, std::size_t{place.end} + 2 * max_excerpt_bytes), place.begin);
  const std::string_view marked = text.substr(place.begin, std::min(place.end, end) - place.begin);
  const std::string_view shown = first_bytes(marked);
  const std::string_view after = text.substr(place.begin + marked.size(), end - place.begin - marked.size());
  problem.column = count_chars(before) + 1;
  problem.excerpt = {printable(last_bytes(before)), printable(shown),
                     shown.size() < marked.size() ? "" : printable(first_bytes(after))};
}

Problem problem_of(const Block& block, const Finding& finding, std::uint64_t lines_before) {
  Problem problem;
  problem.level = finding.level;
  problem.code = finding.code;
  problem.line = lines_before + line_in_block(block, finding) + 1;
  problem.record = block.record_name(block.kinds[finding.frame]);
  problem.field = finding.field;
  problem.message = finding.message;
  // In a file with no lines, the record stands for one.
  const Span line = block.setup.unended ? block.frame(finding.frame).span()
                                        : Span{0, static_cast<std::uint32_t>(block.physical.size())};
  const Span place = place_of(block, finding);
  point_at(problem, line.in(block.physical.data()),
           {place.begin - line.begin, std::min(place.end, line.end) - line.begin});
  if (!finding.place) problem.column = 0;
  return problem;
}

}  // namespace rowcall::detail
