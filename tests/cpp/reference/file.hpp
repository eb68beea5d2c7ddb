// What the stages of the reference parser share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/options.hpp>

#include "document.hpp"
#include "layout/plan.hpp"
#include "outcome.hpp"
#include "value/cells.hpp"

namespace rowcall::reference {

using detail::Cell;
using detail::Field;
using detail::Formula;
using detail::Plan;
using detail::RecordPlan;

/// A place in the document's text, if there is one to point at.
using Place = std::optional<std::size_t>;

/// One field's text, before it is trimmed.
struct Piece {
  std::string text{};
  bool quoted = false;
  Place begin{};
};

struct Pair {
  std::string key;
  std::string value;
  std::size_t line = 0;  ///< From 0.
};

struct Fault {
  Code code = Code::value;
  std::string field{};
  Place place{};
};

enum class Verdict : std::uint8_t { kept, rejected, skipped };

/// A record, or a line that no record type takes.
struct Record {
  std::size_t first = 0;  ///< Its lines, from 0.
  std::size_t last = 0;
  std::vector<Piece> pieces{};  ///< Delimited.
  std::vector<Pair> pairs{};    ///< Of a set; or the one that an `other_keys` record stands for.
  std::optional<std::size_t> type{};
  std::optional<Fault> fault{};
  bool unread = false;  ///< A row under a header that does not match.

  std::vector<Cell> cells{};      ///< For each field.
  std::vector<Fault> forgiven{};  ///< By `on_error`.
  Verdict verdict = Verdict::kept;
  std::vector<Cell> shares{};               ///< For each total: what it adds.
  std::vector<std::vector<Cell>> stated{};  ///< For each group check that it owns.

  std::uint64_t line() const { return first + 1; }
  void fail(Code code, const std::string& field = {}, Place place = {}) {
    if (!fault) fault = Fault{code, field, place};
  }
};

struct Heading {
  std::size_t line = 0;
  std::string delimiter;
  std::vector<std::string> names{};  ///< Less any empty ones at the end.
  std::size_t width = 1;             ///< With those.
  bool good = false;                 ///< Rows can be read by it.
};

struct File {
  const Plan& plan;
  const Options& options;
  Document document;
  std::vector<Cell> params{};
  std::vector<Cell> captures{};  ///< Of the file's name.

  std::string delimiter = ",";
  std::optional<Heading> header{};
  std::vector<Record> records{};
  std::vector<const Record*> latest{};  ///< For each type, while records are judged.
  bool stopped = false;                 ///< By `limit`.
  Outcome outcome{};

  std::size_t begin(const Record& record) const { return document.lines[record.first].begin; }
  std::size_t end(const Record& record) const { return document.lines[record.last].end; }
  std::string_view text(const Record& record) const { return document.between(begin(record), end(record)); }
  bool is_comment(std::size_t line) const {
    return plan.spec.comment && document.line(line).starts_with(*plan.spec.comment);
  }
  bool is_blank_line(std::size_t line) const;
  bool is_too_long(std::size_t line) const { return document.line(line).size() > plan.spec.max_record_bytes; }
  /// How many values a delimited row of this type has.
  std::size_t width_of(std::size_t type) const {
    return header && type == plan.header_record ? header->width : plan.records[type].extent;
  }
  Level level(const std::string& check, Level stated) const {
    return options.levels.contains(check) ? options.levels.at(check) : stated;
  }
  void note(Level level, Code code, std::uint64_t line = 0, const std::string& record = {},
            const std::string& field = {}) {
    outcome.report.problems.push_back({level, code, line, 0, record, field, {}, {}});
  }
  void stop(std::size_t line) {
    note(Level::error, Code::limit, line + 1);
    stopped = true;
  }
};

// Framing: each fills `records`, with their types, their read fields, and the faults of both.
void frame_fixed(File& file);
void frame_delimited(File& file);
void frame_sets(File& file);

struct Split {
  Record row;
  std::size_t reach = 0;  ///< How many bytes it took to find the row's end.
};

/// The row that starts at a line of a delimited file.
Split split_row(const File& file, std::size_t line, bool multiline);
/// Sets the file's header and delimiter, and notes what is wrong with the header.
void find_header(File& file);
/// Which of the header's columns a field is.
std::optional<std::size_t> column_of(std::span<const std::string> names, const Field& field);

/// Finds the record's type, and reads its fields.
void read_record(const File& file, Record& record);
/// Its length, its number of fields, or its repeated keys.
void check_shape(const File& file, const RecordPlan& plan, Record& record);
void read_as(const File& file, Record& record, std::size_t type);
std::optional<std::size_t> recognise(const File& file, const Record& record);
/// Applies `on_error`, `default` and `required` to a cell that was just read or worked out.
void settle(const Field& field, Cell& cell, Record& record, Place place = {});
bool matches_a_pattern(const File& file, std::size_t line);
bool same_name(std::string_view left, std::string_view right);
inline bool has(const std::vector<std::size_t>& types, std::size_t type) { return std::ranges::count(types, type) > 0; }

/// A delimited value as text, as `field(N)` gives it.
Cell piece_cell(const Record& record, std::size_t index);
Cell evaluate(const expr::Expression& expression, std::span<const ValueType> types, std::span<const Cell> inputs);
Cell evaluate(const File& file, const Formula& formula, const Record& record);
inline bool is_true(const Cell& cell) { return cell.value == Value{true}; }

/// Gives each record its verdict, and the outcome its rows and rejects.
void judge_records(File& file);
void check_groups(File& file);

}  // namespace rowcall::reference
