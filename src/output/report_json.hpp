// The report as JSON: what `rowcall check --json` prints, and what Python's `Report.to_dict` holds.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowcall/report.hpp>

namespace rowcall::detail {

/// Each count, by the name that it has in JSON.
std::vector<std::pair<std::string_view, std::uint64_t>> named_counts(const LineCounts& lines);

/// One object on one line, with no line end, always valid UTF-8:
///
///     {"ok", "complete", "name", "header", "bytes", "rejected",
///      "records": {NAME: {"read", "kept", "rejected", "skipped"}},
///      "lines": {"blank", "comment", "header", "title", "unknown", "unclaimed_key", "between_sets"},
///      "problems": [{"level", "code", "line", "column", "record", "field", "message"}],
///      "problem_counts": {CODE: count, for the codes that occurred}}
///
/// A name, header, line, column, record or field that is not there is null.
std::string to_json(const Report& report);

}  // namespace rowcall::detail
