// Problems and verdicts, drawn for people. Control bytes are escaped, so a file cannot steer a terminal.
#pragma once

#include <string>
#include <string_view>

#include <rowcall/report.hpp>

namespace rowcall::detail {

/// Like a compiler's message, with no last line end. `file` may be empty.
///
///     pay.txt:41:22: error: entry.amount: expected a number, found "00012A4500"
///        41 | EAna Ruiz            00012A4500
///           |                      ^^^^^^^^^^
std::string render(const Problem& problem, std::string_view file);

/// Every listed problem, then how many of each code are not listed. Each line ends in a line end.
std::string render_problems(const Report& report, std::string_view file);

/// One line with no line end, such as `pay.txt: not ok (total): 41 kept, 1 rejected`.
std::string verdict(const Report& report, std::string_view file);

/// The text with control characters and bytes that are not UTF-8 written as escapes.
std::string visible(std::string_view text);

}  // namespace rowcall::detail
