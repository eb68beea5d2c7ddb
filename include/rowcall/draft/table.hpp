// A fixed-width layout from a table of fields, as a vendor's document gives it, saved as CSV.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <rowcall/draft/draft.hpp>
#include <rowcall/export.hpp>

namespace rowcall {

/// What a table may leave open. docs/command-line.md explains each.
struct TableOptions {
  /// For `name`, `start`, `end`, `width`, `type`, `decimals`, `record` or `value`: a heading, or a number from 1.
  std::map<std::string, std::string> columns{};
  std::optional<std::size_t> first_position{};  ///< 0 or 1.
  std::optional<std::string> ends{};            ///< `inclusive` or `exclusive`.
  std::optional<std::string> point{};           ///< `implied` or `written`.
  std::optional<std::size_t> century_start{};
  /// By record: the text that marks its lines.
  std::map<std::string, std::string> tags{};
  std::optional<std::string> encoding{};  ///< Of the table, not of the data.
};

/// Throws `UsageError` if `csv` is no such table, or if its positions can be read in two ways.
ROWCALL_API Draft import_table(std::string_view csv, const TableOptions& options = {});

}  // namespace rowcall
