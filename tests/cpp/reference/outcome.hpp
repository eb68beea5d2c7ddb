// Everything that a read gives, written as lines of text so that two reads are easy to compare.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/report.hpp>
#include <rowcall/schema.hpp>

namespace rowcall::reference {

struct Outcome {
  std::vector<std::string> records{};   ///< Rows and rejects, in file order.
  std::vector<std::string> messages{};  ///< Of the rejects. The reference parser has none.
  std::vector<TableSchema> tables{};
  Report report{};
  /// For each line that is joined to one above, that one. The reference parser puts its problems there.
  std::map<std::uint64_t, std::uint64_t> joined_to{};
};

std::string describe_row(std::string_view table, std::span<const Value> values);
std::string describe_reject(const Reject& reject);

/// Whether messages, columns, excerpts and the order of one line's problems count.
enum class Wording : bool { ignored, compared };

/// The first thing that differs; empty if nothing does.
std::string difference(const Outcome& expected, const Outcome& found, Wording wording);

}  // namespace rowcall::reference
