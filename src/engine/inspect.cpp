#include "engine/inspect.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <rowcall/values/characters.hpp>

#include "engine/binary_text.hpp"
#include "engine/block.hpp"
#include "engine/inspect_fields.hpp"
#include "engine/show.hpp"
#include "value/text.hpp"

namespace rowcall::detail {
namespace {

using Outcome = Inspection::Outcome;

std::uint64_t last_line_of(const Block& block, std::uint32_t frame) {
  if (block.setup.unended) return block.line_of(frame);
  return block.line_of(frame) + count_line_ends(block.physical, block.physical_span(block.frame(frame)));
}

/// A set comes before its own lines, and so is found first.
std::optional<std::uint32_t> find_frame(const Block& block, std::uint64_t line) {
  if (line > block.context.lines + block.framed->lines + 1) return {};
  for (std::uint32_t frame = 0; frame < block.frames().size(); ++frame) {
    if (block.line_of(frame) <= line && line <= last_line_of(block, frame)) return frame;
  }
  return {};
}

/// How many of the frames after this one are its own lines.
std::uint32_t inner_frames(const Block& block, std::uint32_t frame) {
  return block.format() == Format::keyvalue && block.sets.roles[frame] == Role::set ? block.frame(frame).count : 0;
}

std::vector<std::uint32_t> positions_in(const Block& block, Span span, std::string_view text) {
  std::vector<std::uint32_t> positions{0};
  for (std::uint32_t at = span.begin; at < span.begin + text.size(); ++at) {
    bool counts = !chars::continues_character(text[at - span.begin]);
    if (block.format() == Format::fixed && !block.plan->binary)
      counts = !block.wide_positions || (block.starts[at / window_bytes] >> (at % window_bytes) & 1U) != 0;
    positions.push_back(positions.back() + (counts ? 1 : 0));
  }
  return positions;
}

/// The last place with so many positions before it.
std::uint32_t place_of_character(const std::vector<std::uint32_t>& positions, std::uint32_t count) {
  return static_cast<std::uint32_t>(std::ranges::upper_bound(positions, count) - positions.begin() - 1);
}

std::string_view kind_name(const Block& block, Kind kind) {
  switch (kind) {
    case kinds::unknown: return "of no record type";
    case kinds::blank: return "a blank line";
    case kinds::comment: return "a comment";
    case kinds::header: return "the header";
    case kinds::title: return "a title above the header";
    case kinds::between_sets: return "a line between sets";
    default: return block.record_name(kind);
  }
}

Outcome outcome_of(const Block& block, std::uint32_t frame) {
  const Kind kind = block.kinds[frame];
  if (!kinds::is_record(kind)) return kind == kinds::unknown ? Outcome::unknown : Outcome::no_record;
  const Table& table = block.tables[kind];
  const Fate fate = table.fates[std::ranges::lower_bound(table.frames, frame) - table.frames.begin()];
  if (fate == Fate::skipped || !table.record->table) return Outcome::skipped;
  return fate == Fate::kept ? Outcome::kept : Outcome::rejected;
}

/// A row's fields that no listed field holds.
void add_other_places(const Block& block, const Frame& row, std::vector<InspectedField>& fields) {
  const bool alone = fields.empty();
  for (std::uint32_t place = 0; place < row.count; ++place) {
    const Span span = block.rows.field(row, place);
    const auto holds = [span](const InspectedField& field) {
      return field.span && field.span->begin <= span.begin && span.end <= field.span->end;
    };
    if (!alone && std::ranges::any_of(fields, holds)) continue;
    fields.push_back({"", fmt::format("field {}", place + 1), span, "not in the layout"});
  }
}

/// A set's pairs that no listed field holds.
void add_other_pairs(const Block& block, std::uint32_t set, std::vector<InspectedField>& fields) {
  for (std::uint32_t line = set + 1; line <= set + inner_frames(block, set); ++line) {
    if (block.sets.roles[line] != Role::pair) continue;
    const Span value = SetFrames::value(block.frame(line));
    const auto holds = [value](const InspectedField& field) { return field.span && field.span->begin == value.begin; };
    if (std::ranges::any_of(fields, holds)) continue;
    const std::string_view key = chars::trim_blanks(block.text_of(SetFrames::key(block.frame(line))));
    const std::string_view taker = block.record_name(block.kinds[line]);
    fields.push_back({"", fmt::format("key {}", in_quotes(key)), value,
                      taker.empty() ? "not read" : fmt::format("goes to {}", taker)});
  }
}

Mismatch mismatch_of(Block& block, std::size_t type, std::uint32_t frame) {
  const RecordPlan& record = block.plan->records[type];
  std::string why = why_not_taken(block, type, frame);
  if (why.empty() && record.at != At::anywhere)
    why = fmt::format("it is not the file's {} line", record.at == At::first ? "first" : "last");
  if (why.empty()) why = fmt::format("it passes the tests, but is already {}", kind_name(block, block.kinds[frame]));
  return {record.name, why};
}

void cut(Block& block, std::uint32_t frame, std::optional<std::size_t> type, Inspection& inspection) {
  const Kind kind = block.kinds[frame];
  const bool cuts = type && why_not_cut(block, *type, frame).empty();
  if (cuts) {
    inspection.cut_as = block.plan->records[*type].name;
    inspection.fields = fields_as(block, *type, frame);
  }
  if (type && (*type != kind || !cuts)) inspection.mismatches.push_back(mismatch_of(block, *type, frame));
  for (std::size_t other = 0; !type && kind == kinds::unknown && other < block.plan->spec.records.size(); ++other) {
    if (!block.plan->records[other].other_keys) inspection.mismatches.push_back(mismatch_of(block, other, frame));
  }
  if (block.format() == Format::keyvalue) add_other_pairs(block, frame, inspection.fields);
  if (block.format() == Format::delimited && !(cuts && block.plan->records[*type].pattern))
    add_other_places(block, block.frame(frame), inspection.fields);
}

/// Spells out the source's bytes where decoding left a mark, and moves the spans and positions to match.
void show_undecoded(const Block& block, Span span, Inspection& inspection) {
  std::string text;
  std::vector<std::uint32_t> positions{0};
  std::vector<std::uint32_t> moved{0};
  for (std::uint32_t at = 0; at < span.size(); ++at) {
    const std::uint32_t place = block.physical_place(span.begin + at);
    text += inspection.text[at] == '\xFF' ? shown_text(block, {place, place + 1}) : inspection.text.substr(at, 1);
    positions.resize(text.size() + 1, inspection.positions[at + 1]);
    moved.push_back(static_cast<std::uint32_t>(text.size()));
  }
  inspection.text = std::move(text);
  inspection.positions = std::move(positions);
  for (InspectedField& field : inspection.fields) {
    if (field.span) field.span = Span{moved[field.span->begin], moved[field.span->end]};
  }
}

}  // namespace

std::optional<Inspection> inspect(const Batch& batch, std::uint64_t line, std::optional<std::size_t> forced) {
  Block& block = *batch.block;
  const std::optional<std::uint32_t> frame = find_frame(block, line);
  if (!frame) return {};
  const Span span = block.frame(*frame).span();
  const Kind kind = block.kinds[*frame];
  Inspection inspection;
  inspection.first_line = block.line_of(*frame);
  inspection.last_line = last_line_of(block, *frame);
  inspection.unended = static_cast<bool>(block.setup.unended);
  inspection.text = block.plan->binary ? drawn(block, span) : std::string{block.text_of(span)};
  inspection.positions = positions_in(block, span, inspection.text);
  inspection.outcome = outcome_of(block, *frame);
  inspection.kind = kind_name(block, kind);
  for (const Finding* finding : block.found) {
    if (*frame <= finding->frame && finding->frame <= *frame + inner_frames(block, *frame))
      inspection.problems.push_back(problem_of(block, *finding, block.context.lines));
  }
  if (kind != kinds::blank && kind != kinds::comment && kind != kinds::between_sets)
    cut(block, *frame, forced || !kinds::is_record(kind) ? forced : std::size_t{kind}, inspection);
  for (InspectedField& field : inspection.fields) {
    if (!field.span) continue;
    const auto within = [&](std::uint32_t at) {
      const std::uint32_t offset = std::clamp(at, span.begin, span.end) - span.begin;
      return block.plan->binary ? place_of_character(inspection.positions, offset) : offset;
    };
    field.span = Span{within(field.span->begin), within(field.span->end)};
  }
  if (block.decoder) show_undecoded(block, span, inspection);
  return inspection;
}

const std::vector<Problem>& late_problems(const Batch& batch) { return batch.block->problems; }

}  // namespace rowcall::detail
