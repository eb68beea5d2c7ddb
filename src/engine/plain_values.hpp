// Picks the kernel for a column that is not text.
#pragma once

#include <span>

#include <rowcall/column.hpp>

#include "value/arena.hpp"
#include "value/reading.hpp"

namespace rowcall::detail {

/// Gives the cells in their stored form. A valid cell that is not plainly spelled becomes `unreadable`.
void* read_plain_values(const Reading& reading, const char* text, std::span<Span> spans, State* states, Arena& arena,
                        bool values_wanted = true);

}  // namespace rowcall::detail
