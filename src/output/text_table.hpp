// One table's rows as CSV or JSON Lines.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/reader.hpp>
#include <rowcall/schema.hpp>

#include "value/arena.hpp"

namespace rowcall::detail {

enum class TextFormat : std::uint8_t {
  csv,      ///< Text that a spreadsheet would run gets an apostrophe in front.
  raw_csv,  ///< Text is left as it is.
  jsonl,
};

constexpr std::string_view extension_of(TextFormat format) { return format == TextFormat::jsonl ? ".jsonl" : ".csv"; }

/// What stands above the rows, with its line end. Nothing for JSON Lines, or for a header that no file supplied.
std::string header_line(const TableSchema& schema, TextFormat format);

class TextTable {
 public:
  TextTable(const TableSchema& schema, TextFormat format);

  /// Whole lines, in `arena`.
  std::string_view lines(const Rows& rows, Arena& arena) const;

 private:
  TextFormat format_;
  std::vector<std::string> keys_;  ///< JSON Lines: `"name":` for each column, with padding.
};

}  // namespace rowcall::detail
