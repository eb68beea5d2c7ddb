// One line, cut into its fields under a ruler.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/inspect.hpp"
#include "output/screen.hpp"

namespace rowcall::detail {

/// What `rowcall show --line` prints. The ruler stands over `line`. Each line ends in a line end.
std::string draw_inspection(const Inspection& inspection, std::uint64_t line, std::string_view file,
                            const Screen& screen);

}  // namespace rowcall::detail
