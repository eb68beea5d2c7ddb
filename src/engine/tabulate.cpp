#include "engine/tabulate.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "engine/cutting.hpp"
#include "engine/decoding.hpp"
#include "engine/formulas.hpp"
#include "engine/framing.hpp"
#include "engine/recognition.hpp"
#include "scan/pack.hpp"
#include "value/text.hpp"

namespace rowcall::detail {
namespace {

FrameList frames_of(Block& block, Kind kind) {
  const FrameList all{block.arena.allocate<std::uint32_t>(block.frames().size()), block.frames().size()};
  std::iota(all.begin(), all.end(), 0U);
  return keep_if(all, [kinds = block.kinds, kind](std::uint32_t frame) { return kinds[frame] == kind; });
}

bool would_be_full_row(Block& block, std::uint32_t frame) {
  Table trial;
  open_table(block, trial, *block.plan->header_record, {&frame, 1}, false);
  for (std::size_t index = 0; index < trial.record->fields.size() && trial.is_open(0); ++index) {
    if (!trial.record->fields[index].formula) field_column(block, trial, index);
  }
  for (std::uint32_t place = 0; place < block.frame(frame).count && trial.is_open(0); ++place) {
    const bool named = place < block.setup.heading->named_width;
    if (named && plain_text(block, cut_place(block, trial, place), 1).is_null(0)) return false;
  }
  return trial.is_open(0);
}

void mark_titles(Block& block, FrameList& rows) {
  const Heading& heading = *block.setup.heading;
  const std::size_t type = *block.plan->header_record;
  const bool exact = block.plan->records[type].header == Header::exact;
  for (std::uint32_t frame = 0; frame < block.frames().size() && block.line_of(frame) <= heading.line; ++frame) {
    if (block.kinds[frame] != type && block.kinds[frame] != kinds::unknown) continue;
    block.kinds[frame] = kinds::title;
    if (!heading.matches || (!exact && !would_be_full_row(block, frame))) continue;
    block.findings.push_back(
        {.frame = frame,
         .code = Code::header,
         .message = exact ? R"(this line stands above the header, which "header": "exact" does not allow)"
                          : "this line looks like a row, but stands above the header",
         .rejects = false});
  }
  rows = keep_if(rows, [&](std::uint32_t frame) { return block.kinds[frame] == type; });
}

/// In a one-column table, a blank line between two rows is a row too.
void mark_blank_rows(Block& block, FrameList& rows) {
  const auto type = static_cast<Kind>(*block.setup.catch_all);
  bool after_row = block.context.after_row;
  std::uint32_t first_blank = Segment::never;
  for (std::uint32_t frame = 0; frame < block.frames().size(); ++frame) {
    const Kind kind = block.kinds[frame];
    if (kind == kinds::blank || kind == kinds::comment) {
      block.needs_context |= frame == 0;
      if (after_row && kind == kinds::blank) first_blank = std::min(first_blank, frame);
      continue;
    }
    after_row = kind == type;
    for (std::uint32_t blank = std::exchange(first_blank, Segment::never); after_row && blank < frame; ++blank) {
      if (block.kinds[blank] == kinds::blank && block.frame(blank).count == 1) block.kinds[blank] = type;
    }
  }
  if (first_blank != Segment::never && block.chunk.ending != Ending::file && !block.too_long)
    hold_back(block, first_blank);
  block.ends_with_row = after_row;
  rows = frames_of(block, type);
}

/// Gives each pair that its set's record does not claim to that record's `other_keys` child, if it has one.
FrameList mark_other_keys(Block& block, std::size_t type, Indexes sets, Kind taker) {
  const std::vector<std::uint32_t>& fields = block.setup.keys.fields[type];
  auto* const taken = block.arena.allocate<std::uint32_t>(block.frames().size() + 1);
  const Role* const roles = block.sets.roles.data();
  const std::uint32_t* const key_ids = block.key_ids;
  Kind* const kinds = block.kinds;
  std::size_t count = 0;
  for (const std::uint32_t set : sets) {
    for (std::uint32_t line = set + 1, last = set + block.frame(set).count; line <= last; ++line) {
      taken[count] = line;
      count += static_cast<std::size_t>(roles[line] == Role::pair) &
               static_cast<std::size_t>(fields.empty() || fields[key_ids[line]] == KeyIndex::no_field);
    }
  }
  for (std::size_t index = 0; index < count; ++index) kinds[taken[index]] = taker;
  return {taken, count};
}

void mark_pairs(Block& block, std::vector<FrameList>& lists) {
  const std::vector<RecordPlan>& records = block.plan->records;
  for (std::size_t type = 0; type < records.size(); ++type) {
    if (records[type].other_keys || records[type].pattern || lists[type].empty()) continue;
    const auto child = std::ranges::find_if(
        records, [type](const RecordPlan& record) { return record.other_keys && record.parents[0] == type; });
    const auto taker = static_cast<std::size_t>(child - records.begin());
    if (child != records.end()) {
      lists[taker] = mark_other_keys(block, type, lists[type], static_cast<Kind>(taker));
    } else if (records[type].table) {
      mark_other_keys(block, type, lists[type], kinds::unclaimed);
    }
  }
}

void find_runs(Block& block) {
  const auto size = static_cast<std::uint32_t>(block.frames().size());
  const Kind* const kinds = block.kinds;
  Run* const runs = block.arena.allocate<Run>(size + 1);
  std::size_t count = size == 0 ? 0 : 1;
  runs[0] = {0, kinds[0]};
  for (std::uint32_t frame = 1; frame < size;) {
    if (size - frame >= 8 && std::memcmp(kinds + frame - 1, kinds + frame, 8 * sizeof(Kind)) == 0) {
      frame += 8;
      continue;
    }
    for (const std::uint32_t stop = std::min(size, frame + 8); frame < stop; ++frame) {
      runs[count] = {frame, kinds[frame]};
      count += kinds[frame] != kinds[frame - 1] ? 1 : 0;
    }
  }
  runs[count] = {size, kinds::blank};
  block.runs = {runs, count + 1};
}

void reject_unknown(Block& block, std::uint32_t frame) {
  const auto damage = std::ranges::lower_bound(block.damage, frame, {}, &Finding::frame);
  if (damage != block.damage.end() && damage->frame == frame) return block.findings.push_back(*damage);
  const bool set = block.format() == Format::keyvalue && block.sets.roles[frame] == Role::set;
  const Span span = block.frame(frame).span();
  const std::string_view first_line = block.text_of({span.begin, find_line_end(block.text, span.begin)});
  block.findings.push_back(
      {frame, Code::unknown_record,
       fmt::format("no record type takes this {}: {}", set ? "set" : "line", in_quotes(first_line))});
}

void count_other_lines(Block& block) {
  LineCounts& counts = block.line_counts = {};
  for (std::size_t index = 0; index + 1 < block.runs.size(); ++index) {
    const Run run = block.runs[index];
    if (kinds::is_record(run.kind)) continue;
    const std::uint32_t size = block.runs[index + 1].begin - run.begin;
    counts.blank += run.kind == kinds::blank ? size : 0;
    counts.comment += run.kind == kinds::comment ? size : 0;
    counts.header += run.kind == kinds::header ? size : 0;
    counts.title += run.kind == kinds::title ? size : 0;
    counts.unclaimed_key += run.kind == kinds::unclaimed ? size : 0;
    if (run.kind != kinds::unknown) continue;
    counts.unknown += size;
    for (std::uint32_t frame = run.begin; frame < run.begin + size; ++frame) reject_unknown(block, frame);
  }
}

void fill_table(Block& block, std::size_t type, Indexes frames) {
  const RecordPlan& record = block.plan->records[type];
  Table& table = block.tables[type];
  open_table(block, table, type, frames, !record.table);
  if (frames.empty()) return;
  const std::optional<Heading>& heading = block.setup.heading;
  if (type == block.plan->header_record && !(heading && heading->matches)) {
    // Under a wrong header, no field can be told from another.
    std::fill_n(table.fates, table.size(), Fate::skipped);
    table.all_kept = false;
    table.broken.resize(table.size());
    std::iota(table.broken.begin(), table.broken.end(), 0U);
  }
  // An ignored record's fields are read only when an expression asks for them.
  for (std::size_t index = 0; index < record.fields.size() && record.table; ++index) {
    if (!record.fields[index].formula && !record.fields[index].name.empty()) field_column(block, table, index);
  }
  for (const std::size_t index : record.remembered) {
    if (!record.fields[index].formula) field_column(block, table, index);
  }
  derive_fields(block, table, Phase::local);
  table.unlinked = {table.all_kept ? nullptr : block.arena.clone(table.fates, table.size()), table.findings.size()};
}

}  // namespace

void tabulate(Block& block) {
  const Setup& setup = block.setup;
  block.findings.clear();
  block.damage.clear();
  block.needs_context = false;
  std::vector<FrameList> lists = recognise(block, sift_lines(block));
  find_damage(block);
  if (setup.heading && block.exact && block.context.lines < setup.heading->line)
    mark_titles(block, lists[*block.plan->header_record]);
  if (setup.one_column) mark_blank_rows(block, lists[*setup.catch_all]);
  if (block.format() == Format::keyvalue) mark_pairs(block, lists);
  find_runs(block);
  count_other_lines(block);
  block.tables.resize(lists.size());
  for (std::size_t type = 0; type < lists.size(); ++type) fill_table(block, type, lists[type]);
}

}  // namespace rowcall::detail
