// Which column of a table is which: by its heading, by what it holds, and by how its numbers add up.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "draft/table/sheet.hpp"

namespace rowcall::detail::table {

using Place = std::optional<std::size_t>;

struct Roles {
  Place heading;              ///< Among the lines.
  std::size_t first_row = 0;  ///< The lines above it are titles and headings.
  Place name;
  Place start;  ///< It may hold ranges.
  Place end;
  Place width;
  Place decimals;
  Place ordinal;
  Place record;
  Place value;
  std::vector<std::size_t> types;
  std::vector<std::size_t> remarks;  ///< All the other columns of text.
};

/// Throws `UsageError` if there are no names or positions, or if two readings are equally good.
Roles find_roles(const std::vector<Line>& lines, const std::map<std::string, std::string>& stated);

}  // namespace rowcall::detail::table
