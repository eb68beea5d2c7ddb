// One chunk of the source and all that is worked out from it. Each stage in this folder fills in its part.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowcall/frame/delimited.hpp>
#include <rowcall/frame/fixed.hpp>
#include <rowcall/frame/keyvalue.hpp>
#include <rowcall/reader.hpp>

#include "engine/key_cache.hpp"
#include "engine/kind.hpp"
#include "engine/setup.hpp"
#include "input/chunker.hpp"
#include "value/arena.hpp"
#include "value/cells.hpp"

namespace rowcall::detail {

using Indexes = std::span<const std::uint32_t>;

enum class Fate : std::uint8_t { kept, skipped, rejected };

/// A problem, before its line number is known.
struct Finding {
  std::uint32_t frame = 0;
  Code code = Code::value;
  std::string message{};
  std::optional<Span> place{};
  std::string_view field{};
  Level level = Level::error;
  bool rejects = true;
};

/// The rows of one record type.
struct Table {
  const RecordPlan* record = nullptr;
  std::size_t type = 0;
  Indexes frames;
  bool silent = false;  ///< It is only being tried on lines, or is ignored: nothing is found or rejected.

  // For cutting out fields; what each format keeps here is told in its cutter.
  std::uint32_t* origins = nullptr;
  std::uint32_t* limits = nullptr;
  bool regular = true;  ///< No row lacks a field.
  Span* matrix = nullptr;
  std::vector<std::pair<std::size_t, const std::uint32_t*>> positions;

  Indexes bounds;  ///< The last `row_bounds` that was asked for, and of which segments.
  const void* bounds_of = nullptr;
  Column keys, values;  ///< Of pairs, once an expression has asked.

  Column* columns = nullptr;  ///< One for each field; no states until it is worked out.
  Fate* fates = nullptr;
  bool all_kept = true;                ///< False if a fate may be another.
  std::vector<std::uint32_t> broken;   ///< Rows whose fields cannot be told apart.
  std::vector<std::uint32_t> garbled;  ///< Rows whose text does not decode.
  std::vector<Finding> findings;

  /// As they were before linking, which may be done more than once.
  struct Unlinked {
    const Fate* fates = nullptr;  ///< None if all were kept.
    std::size_t findings = 0;
  } unlinked;

  std::size_t size() const { return frames.size(); }

  /// Is there still a verdict to give on this row? Its first fault is its only one.
  bool is_open(std::size_t row) const { return fates[row] == Fate::kept && !silent; }

  void reject(std::size_t row, Finding finding) {
    if (!is_open(row)) return;
    fates[row] = Fate::rejected;
    all_kept = false;
    finding.frame = frames[row];
    findings.push_back(std::move(finding));
  }

  void warn(std::size_t row, Finding finding) {
    if (silent) return;
    finding.frame = frames[row];
    finding.level = Level::warn;
    finding.rejects = false;
    findings.push_back(std::move(finding));
  }
};

/// Frames of one kind that follow each other, up to the next run.
struct Run {
  std::uint32_t begin;
  Kind kind;
};

/// The frames up to the next segment: one group of a scope, or a gap between groups. A block's first segment is
/// whatever the block before left open.
struct Segment {
  static constexpr std::uint32_t never = UINT32_MAX;
  std::uint32_t begin = 0;
  std::uint32_t damaged_from = never;  ///< Its first unknown line.
  Kind opener = kinds::unknown;        ///< Not a record in a gap.
  std::uint32_t row = 0;               ///< Of the opener, in its table.
};

/// How a parent stands, for the children that come next.
enum class Standing : std::uint8_t { absent, kept, skipped, rejected, damaged };

/// What a block needs to know of the blocks before it.
struct Context {
  struct Parent {
    Standing standing = Standing::absent;
    Kind type = kinds::unknown;
    std::uint64_t line = 0;
  };
  std::uint64_t lines = 0;
  bool any_record = false;                    ///< Has there been a line that is neither blank nor a comment?
  bool after_row = false;                     ///< Was the last such line a row of the one-column table?
  std::vector<Parent> parents;                ///< Of each scope.
  std::vector<std::vector<Cell>> remembered;  ///< Of each record type, as `RecordPlan::remembered`.
};

/// A total over part of a group.
struct Subtotal {
  Cell cell;
  std::int64_t wraps = 0;  ///< How often a sum passed the top of 128 bits, less the bottom.
};

/// A row that states a total, until its group ends.
struct Claim {
  std::vector<Cell> stated;
  Problem where;
};

/// The part of a group that lies in one block, where the rest does not.
struct GroupPart {
  std::vector<Subtotal> totals;            ///< As `Plan::totals`; only the scope's own are used.
  std::vector<std::vector<Claim>> claims;  ///< As `Plan::group_checks`, likewise.
};

/// The block's records, followed through `structure` from some place.
struct Walk {
  Kind first = kinds::unknown;  ///< The first record that has a place.
  expr::Structure::Place after_first = expr::Structure::dead;
  expr::Structure::Place last = expr::Structure::dead;  ///< The last place that is not dead.
  std::optional<std::uint32_t> stray;                   ///< The frame that is out of place.
};

struct Block {
  explicit Block(const Setup& of_read) : setup(of_read), plan(&of_read.plan()) {}

  const Setup& setup;
  const Plan* plan;
  Arena arena;
  Chunk chunk;
  Context context;
  bool exact = false;  ///< `context` is true, and the chunk starts with a record. Otherwise both are guesses.

  // Framing.
  std::optional<Decoder> decoder;
  PaddedText decoded;
  std::string_view text;
  Frames lines;
  DelimitedFrames rows;
  SetFrames sets;
  Frames* framed = &lines;  ///< The one of these three that the format uses.
  bool ascii = false;       ///< Known only in a fixed-width file.
  CharacterStarts starts;
  bool wide_positions = false;  ///< A fixed-width position must be looked up in `starts`.
  bool too_long = false;        ///< The record after the last frame passes the limit.
  std::vector<Finding> damage;  ///< Found before the frames' types are known; by frame.

  // Recognising and decoding.
  Kind* kinds = nullptr;
  KeyCache keys;
  std::uint32_t* key_ids = nullptr;  ///< Of each pair.
  std::vector<Table> tables;         ///< Of each record type.
  LineCounts line_counts;
  std::span<const Run> runs;      ///< With one more at the end.
  std::vector<Finding> findings;  ///< Those of no table.
  bool needs_context = false;     ///< What is in the block depends on more than was guessed.
  bool ends_with_row = false;     ///< For `Context::after_row`.
  bool has_line = false;          ///< For `Context::any_record`.

  // Linking.
  std::vector<std::vector<Segment>> segments;  ///< Of each scope.
  std::vector<bool> leans_on_parent;           ///< Of each scope: a child's parent lies in an earlier block.
  GroupPart first_groups, last_groups;         ///< The first and last segment of each scope.
  std::vector<Problem> problems;  ///< Of groups and order. Their lines count from the block's until it is joined.
  Walk walk;

  // Joining and publishing.
  std::size_t source_consumed = 0;    ///< Of the chunk; the rest is the tail.
  std::vector<const Finding*> found;  ///< All findings, by frame.
  std::vector<RecordCounts> counts;
  std::vector<Rows> kept;
  std::vector<Reject> rejects;
  std::vector<Stretch> order;
  std::unique_ptr<Parcel> parcel;
  Batch batch;

  std::span<const Frame> frames() const { return {framed->list.data(), framed->list.size()}; }
  const Frame& frame(std::uint32_t index) const { return framed->list[index]; }
  std::string_view text_of(Span span) const { return span.in(text.data()); }
  Format format() const { return plan->spec.format; }
  std::uint64_t line_of(std::uint32_t index) const { return context.lines + frame(index).line + 1; }
  std::string_view record_name(Kind kind) const {
    return kinds::is_record(kind) ? std::string_view{plan->records[kind].name} : std::string_view{};
  }
};

}  // namespace rowcall::detail
