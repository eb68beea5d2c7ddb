// A flat-file connection and its source as the start of a layout.
#pragma once

#include <string>

#include <rowcall/draft/draft.hpp>

#include "draft/ssis/package.hpp"
#include "draft/ssis/row.hpp"

namespace rowcall::detail::ssis {

/// Sets the keys of the file, and gives a column for each of the connection's. Throws `UsageError`.
Row describe_file(const Package& package, Draft& draft);

/// Can a layout find these columns by the names in the file's first row?
bool has_usable_header(const Connection& connection, const LayoutSpec& spec);

/// Adds the record that passes over the leading rows, if there are any but a header that `is_header_read`.
void skip_leading_rows(const Connection& connection, bool is_header_read, std::string name, Draft& draft);

}  // namespace rowcall::detail::ssis
