// The verdict on a file, and the account of its lines.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rowcall {

enum class Level : std::uint8_t { error, warn, off };

enum class Code : std::uint8_t {
  // Why a record is rejected.
  encoding,
  unknown_record,
  length,
  field_count,
  quote,
  syntax,
  value,
  required,
  duplicate_key,
  check,
  orphan,
  // Why a whole file fails.
  file_name,
  header,
  structure,
  total,
  too_many_rejects,
  limit,
  // Only ever a warning.
  cut,
};

inline constexpr std::array<std::string_view, 18> code_names{
    "encoding", "unknown_record",   "length", "field_count", "quote",     "syntax", "value",
    "required", "duplicate_key",    "check",  "orphan",      "file_name", "header", "structure",
    "total",    "too_many_rejects", "limit",  "cut"};

constexpr std::string_view name_of(Code code) { return code_names[static_cast<std::size_t>(code)]; }

constexpr std::string_view name_of(Level level) {
  return std::array<std::string_view, 3>{"error", "warn", "off"}[static_cast<std::size_t>(level)];
}

/// A record that was left out. The views are valid UTF-8: a byte that did not decode is written `\xNN`.
struct Reject {
  std::uint64_t line = 0;    ///< Of the record's first line, from 1.
  std::uint64_t offset = 0;  ///< Of its first byte in the source, from 0.
  std::string_view record;   ///< Empty if no record type took it.
  std::string_view field;    ///< Empty if no one field is at fault.
  Code code = Code::value;
  std::string_view message;
  std::string_view raw;  ///< The whole record, less its last line end.
};

/// Part of a line, to show under a problem.
struct Excerpt {
  std::string before;  ///< Up to `max_excerpt_bytes` that lead to the place.
  std::string place;   ///< The text at fault, cut likewise. May be empty.
  std::string after;
  bool operator==(const Excerpt&) const = default;
};

inline constexpr std::size_t max_excerpt_bytes = 200;

struct Problem {
  Level level = Level::error;
  Code code = Code::value;
  std::uint64_t line = 0;    ///< From 1; 0 where no line is at fault.
  std::uint64_t column = 0;  ///< In characters, from 1; 0 where no one place is at fault.
  std::string record;
  std::string field;
  std::string message;
  Excerpt excerpt;
  bool operator==(const Problem&) const = default;
};

/// Always `read == kept + rejected + skipped`.
struct RecordCounts {
  std::string name;
  std::uint64_t read = 0;
  std::uint64_t kept = 0;
  std::uint64_t rejected = 0;
  std::uint64_t skipped = 0;
  bool operator==(const RecordCounts&) const = default;
};

/// The lines that are no record, by kind.
struct LineCounts {
  std::uint64_t blank = 0;
  std::uint64_t comment = 0;
  std::uint64_t header = 0;
  std::uint64_t title = 0;
  std::uint64_t unknown = 0;        ///< Lines, or key=value sets, that no record type took. They are rejects.
  std::uint64_t unclaimed_key = 0;  ///< Pairs that no field and no `other_keys` record took.
  std::uint64_t between_sets = 0;   ///< Set separators, and lines outside a `set_start` and its `set_end`.
  bool operator==(const LineCounts&) const = default;
};

inline constexpr std::size_t max_problems_per_code = 100;

struct [[nodiscard]] Report {
  bool ok = false;        ///< Read to its end, with no fault of the whole file.
  bool complete = false;  ///< Read to its end.
  std::string name;       ///< The file's name, without its folder; empty if it has none.
  std::string header;     ///< The header line that was found, if the layout has one.
  std::uint64_t bytes = 0;
  std::uint64_t rejected = 0;         ///< All rejects, unknown lines included.
  std::vector<RecordCounts> records;  ///< In the layout's order.
  LineCounts lines;
  /// The first `max_problems_per_code` of each code and level, by line; those with no line come last.
  std::vector<Problem> problems;
  /// How many problems of each code there were, listed or not. Indexed by `Code`.
  std::array<std::uint64_t, code_names.size()> problem_counts{};
  /// Only for a `Range` that was read to its end: this report as opaque bytes, for `join_reports`.
  std::string receipt{};
  bool operator==(const Report&) const = default;
};

}  // namespace rowcall
