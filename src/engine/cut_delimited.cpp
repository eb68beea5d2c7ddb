// A delimited table keeps each row's `Frame::first` in `origins`.
#include <algorithm>

#include <fmt/format.h>

#include "engine/cutting.hpp"
#include "scan/spans.hpp"

namespace rowcall::detail {
namespace {

/// The first of a row's fields from `from` on that is not empty.
std::optional<Span> first_filled(const Block& block, const Frame& frame, std::uint32_t from) {
  for (std::uint32_t place = from; place < frame.count; ++place) {
    const Span span = block.rows.field(frame, place);
    if (!unquote(block.text_of(span), block.setup.dialect).empty()) return span;
  }
  return {};
}

void check_width(const Block& block, Table& table, std::size_t row, std::uint32_t width, std::uint32_t named_width) {
  const Frame& frame = block.frame(table.frames[row]);
  const std::optional<Span> extra = first_filled(block, frame, named_width);
  if (!extra && (frame.count == width || table.record->ragged)) return;
  std::string message =
      fmt::format("expected {} field{}, found {}", named_width, named_width == 1 ? "" : "s", frame.count);
  if (!extra) {
    message = fmt::format(R"(expected {} field{}, found {}; if trailing fields may be {}, set "ragged": true)", width,
                          width == 1 ? "" : "s", frame.count, frame.count < width ? "missing" : "extra and empty");
  }
  const std::optional<std::string>& terminator = block.plan->spec.terminator;
  if (extra && terminator && block.text_of({frame.begin, extra->begin}).find(*terminator) != std::string_view::npos) {
    message += fmt::format(R"(; if "{}" ends a record here, the next one must start a new line)", *terminator);
  }
  const bool undivided = frame.count == 1 && !block.setup.heading;
  if (undivided && block.text_of(frame.span()).find_first_of(",|;\t") != std::string_view::npos) {
    message = fmt::format(R"(expected {} fields, found 1; is "delimiter" right?)", width);
  }
  table.reject_broken(
      row,
      {.code = Code::field_count, .message = std::move(message), .place = extra.value_or(Span{frame.end, frame.end})});
}

}  // namespace

void open_delimited(Block& block, Table& table) {
  const std::uint32_t width = block.setup.width_of(table.type);
  std::uint32_t* const firsts = table.origins = block.arena.allocate<std::uint32_t>(table.size());
  const Frame* const frames = block.frames().data();
  std::uint32_t differs = 0;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const Frame& frame = frames[table.frames[row]];
    differs |= frame.count ^ width;
    firsts[row] = frame.first;
  }
  table.regular = differs == 0 && (!table.record->slides || table.type == block.plan->header_record);
}

void check_delimited(Block& block, Table& table) {
  const bool headed = table.type == block.plan->header_record;
  if (table.regular && (!headed || block.setup.heading->named_width == block.setup.heading->width)) return;
  const std::vector<Field>& fields = table.record->fields;
  const auto rest = static_cast<std::size_t>(std::ranges::find(fields, rest_of_line, &Field::width) - fields.begin());
  const std::uint8_t* const has_rest = rest == fields.size() || headed ? nullptr : table.slide(rest).present;
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (!table.is_placed(row)) continue;
    const Frame& frame = block.frame(table.frames[row]);
    const std::uint32_t width =
        table.extents != nullptr && !headed ? table.extents[row] : block.setup.width_of(table.type);
    const std::uint32_t named_width = headed ? block.setup.heading->named_width : width;
    if (rest != fields.size() && (has_rest == nullptr || has_rest[row] != 0) && frame.count >= width) continue;
    if (frame.count == width && (named_width == width || frame.end - block.rows.ends[frame.first + named_width - 1] ==
                                                             (width - named_width) * block.rows.delimiter_size)) {
      continue;
    }
    check_width(block, table, row, width, named_width);
  }
}

Span* cut_place(Block& block, const Table& table, std::uint32_t place, const std::uint32_t* shifts) {
  Span* const spans = block.arena.allocate<Span>(table.size());
  const DelimitedFrames& rows = block.rows;
  const Frame* const frames = block.frames().data();
  const bool everywhere = table.regular && place < block.setup.width_of(table.type);
  if (everywhere && place > 0) {
    scan::between(rows.ends.data() + place - 1, table.origins, rows.delimiter_size, table.size(), spans);
  } else if (everywhere) {
    const std::uint32_t* const ends = rows.ends.data();
    for (std::size_t row = 0; row < table.size(); ++row)
      spans[row] = {frames[table.frames[row]].begin, ends[table.origins[row]]};
  } else {
    for (std::size_t row = 0; row < table.size(); ++row) {
      const Frame& frame = frames[table.frames[row]];
      const std::uint32_t at = place + (shifts != nullptr ? shifts[row] : 0);
      spans[row] = at < frame.count ? rows.field(frame, at) : Span{frame.end, frame.end};
    }
  }
  return spans;
}

Span* cut_delimited(Block& block, const Table& table, std::size_t field) {
  const Field& plan = table.record->fields[field];
  const std::optional<Heading>& heading = block.setup.heading;
  const bool headed = table.type == block.plan->header_record && heading && heading->matches;
  const auto place = headed ? heading->places[field] : static_cast<std::uint32_t>(plan.start);
  Span* const spans = cut_place(block, table, place, table.slide(field).shifts);
  if (plan.width == rest_of_line && !table.regular && (!headed || place + 1 == heading->width)) {
    for (std::size_t row = 0; row < table.size(); ++row) spans[row].end = block.frame(table.frames[row]).end;
  }
  return spans;
}

}  // namespace rowcall::detail
