// The file that an importer reads: a copybook, a package or a table.
#pragma once

#include <cstddef>
#include <string>

#include <rowcall/reader.hpp>

namespace rowcall::detail {

/// Throws `UsageError` if a description of this many bytes is past `max_layout_bytes`.
void check_description_size(std::size_t size);

/// All the bytes of a source that is not `Pushed`. Throws `IoError`, and as `check_description_size` does.
std::string read_description(const Source& source);

}  // namespace rowcall::detail
