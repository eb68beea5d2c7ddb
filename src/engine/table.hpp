// The rows of one record type in one block, and the verdict on each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowcall/column.hpp>
#include <rowcall/report.hpp>

#include "layout/plan.hpp"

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

/// One row of a repeating group.
struct Instance {
  std::uint32_t owner_row;
  std::uint32_t index;  ///< From 1.
  std::uint32_t base;   ///< Where it starts in its record, in places or positions; or, in a set, its pair's frame.
};

/// Where one field stands in each row of a record whose fields slide.
struct Slide {
  const std::uint32_t* shifts = nullptr;  ///< To add to its `start`; none is 0.
  const std::uint8_t* present = nullptr;  ///< None is 1.
  std::span<const Instance> instances;    ///< If it is a group.
};

/// A row whose fields have no place from one of them on, because a `when` or a count could not be had.
struct Unplaced {
  std::uint32_t row;
  std::size_t field;
  Finding why;
};

struct Table {
  /// The extent of an unplaced row, and more than any other.
  static constexpr std::uint32_t lost = 1U << 30U;

  const RecordPlan* record = nullptr;
  std::size_t type = 0;
  Indexes frames;
  bool silent = false;  ///< It is only being tried on lines, or is ignored: nothing is found or rejected.

  // Of a repeating group, whose faults are its owner's.
  Table* owner = nullptr;
  const Instance* instances = nullptr;

  // For cutting out fields; what each format keeps here is told in its cutter.
  struct Position {
    const std::uint32_t* shifts;
    std::size_t position;
    const std::uint32_t* bytes;
    std::optional<std::uint32_t> plain{};  ///< So many characters after it are one byte each, in every row.
  };
  std::uint32_t* origins = nullptr;
  std::uint32_t* limits = nullptr;
  bool regular = true;    ///< No row lacks a field, and none slides.
  std::size_t reach = 0;  ///< Fixed: a position that every row is known to reach.
  Span* matrix = nullptr;
  std::vector<Position> positions;
  Slide* slides = nullptr;           ///< Of each field, in a group or a record whose fields slide.
  std::uint32_t* extents = nullptr;  ///< Where each such row's last field ends.
  std::vector<Unplaced> unplaced;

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
  Slide slide(std::size_t field) const { return slides == nullptr ? Slide{} : slides[field]; }
  bool is_placed(std::size_t row) const { return extents == nullptr || extents[row] != lost; }

  /// Is there still a verdict to give on this row? Its first fault is its only one.
  bool is_open(std::size_t row) const {
    return fates[row] == Fate::kept && !silent && (owner == nullptr || owner->is_open(instances[row].owner_row));
  }

  void reject(std::size_t row, Finding finding);
  void warn(std::size_t row, Finding finding);
  /// Rejects a row whose fields cannot be told apart.
  void reject_broken(std::size_t row, Finding finding);
};

}  // namespace rowcall::detail
