// What a layout's tables are called as files in a folder.
#pragma once

#include <string>
#include <vector>

#include <rowcall/layout.hpp>

namespace rowcall::detail {

/// A file's name, less its ending, for each table and last for the rejects.
std::vector<std::string> file_stems(const Layout& layout);

}  // namespace rowcall::detail
