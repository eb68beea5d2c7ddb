// A table's rows as the fields of one or more records.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <rowcall/draft/table.hpp>

#include "draft/table/roles.hpp"
#include "draft/table/stated_type.hpp"

namespace rowcall::detail::table {

/// One field. Its figures are the table's until `place_entries`, which leaves a `start` from 1 and a `width`.
struct Entry {
  std::uint64_t line = 0;
  std::string label;
  std::optional<std::size_t> start;
  std::optional<std::size_t> end;
  std::optional<std::size_t> width;
  std::string type_text;
  StatedType type;
  std::string value;
  std::string remarks;
};

struct Section {
  std::string label;
  std::vector<Entry> entries;
};

/// Each throws `UsageError`.
std::vector<Section> read_sections(const std::vector<Line>& lines, const Roles& roles, Draft& draft);
void place_entries(std::vector<Section>& sections, const TableOptions& options, Draft& draft);

}  // namespace rowcall::detail::table
