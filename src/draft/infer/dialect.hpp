// The delimiter and the quoting of a sample, and its rows under them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/frame/row.hpp>

namespace rowcall::detail::infer {

struct Row {
  std::string_view text;
  std::vector<std::string> cells;  ///< Unquoted and trimmed.
  bool has_faulty_quote;           ///< It is then a single cell.

  std::size_t width() const { return cells.size(); }
};

/// Nothing if no delimiter divides the text.
std::optional<Dialect> choose_dialect(std::string_view text);

/// Less blank rows, and rules if the delimiter is `|`.
std::vector<Row> rows_of(std::string_view text, const Dialect& dialect);

}  // namespace rowcall::detail::infer
