// A guess at where a record starts, made from a little text and no history. A wrong guess costs only time: the
// ordered stage sees that the block before ended in mid-record, and has the next one done again.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <rowcall/layout_spec.hpp>

namespace rowcall::detail {

/// Does it hold only blanks and delimiters?
bool is_blank_line(std::string_view line, std::string_view delimiter);

/// Is the line at the start of `text`, however it goes on, certainly not blank, a comment or a continuation?
bool starts_record(const LayoutSpec& spec, std::string_view text);

/// The last likely place in `window`; `starts_record` holds there. If `wary`, a window that could lie inside one
/// quoted value gives none.
std::optional<std::size_t> guess_boundary(const LayoutSpec& spec, std::string_view window, bool wary);

}  // namespace rowcall::detail
