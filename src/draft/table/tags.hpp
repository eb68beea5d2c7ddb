// The field that tells a table's records apart.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "draft/table/sections.hpp"

namespace rowcall::detail::table {

struct Tag {
  std::size_t entry;
  std::string text;
};

/// The constant of its `type_field`, such as `Always "H"`; or else the record's own label, if that fits there.
std::optional<Tag> find_tag(const Section& section);

/// The field that is named like a record type, or else the first.
std::size_t type_field(const Section& section);

}  // namespace rowcall::detail::table
