// Reading one source in parts, in any order and on any machines, with the result that one read gives.
//
//     const rowcall::Split parts = rowcall::split(layout, path, 128 << 20);
//     for (const rowcall::Range& range : parts.ranges) {
//       parser.set_options({.range = range});
//       receipts.push_back(parser.parse_file(path).receipt);
//     }
//     const rowcall::Report report = rowcall::join_reports(receipts);
//
// A range is refused with another layout or version of rowcall (`UsageError`), and so is any block whose bytes are not
// those that were split (`IoError`), before a record of it is delivered.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <rowcall/export.hpp>
#include <rowcall/layout.hpp>
#include <rowcall/limits.hpp>
#include <rowcall/options.hpp>
#include <rowcall/reader.hpp>
#include <rowcall/report.hpp>

namespace rowcall {

struct [[nodiscard]] Split {
  Report report;              ///< Of the whole source.
  std::vector<Range> ranges;  ///< At least one, in file order, also if the source is not ok.
};

/// Checks a file or bytes in one pass, and ends a range at a record about every `split_bytes`. `between_blocks` runs
/// on the caller's thread, and may throw to stop it. Otherwise it throws as `Reader` does.
ROWCALL_API Split split(const Layout& layout, Source source, std::uint64_t split_bytes, const Options& options = {},
                        const std::function<void(Progress)>& between_blocks = {});

/// False for a source that can only be read from its start, such as a compressed one: `split` gives it one range.
ROWCALL_API bool can_split(Source source);

/// The whole source's report, from the `Report::receipt` of each range in order. Throws `UsageError` if one is
/// missing, doubled, out of order, of another split, or was not read to its end.
ROWCALL_API Report join_reports(std::span<const std::string> receipts);

}  // namespace rowcall
