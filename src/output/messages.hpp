// Problems and verdicts, drawn for people.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <rowcall/report.hpp>

#include "output/screen.hpp"

namespace rowcall::detail {

/// So many problems of one kind are drawn. They are of one kind if only their places and values differ.
inline constexpr std::size_t drawn_of_a_kind = 5;

/// The part of an excerpt that fits in `columns`, made `visible`. The place comes first, and then what leads to it.
Excerpt window_of(const Excerpt& whole, std::size_t columns);

/// Like a compiler's message, with no last line end. `file` may be empty.
///
///     pay.txt:41:22: error: entry.amount: expected a number, found "00012A4500"
///        41 | EAna Ruiz            00012A4500
///           |                      ^^^^^^^^^^
std::string render(const Problem& problem, std::string_view file, const Screen& screen = {});

/// The first problems of each kind, then a note for each code on the rest. Each line ends in a line end.
std::string render_problems(const Report& report, std::string_view file, const Screen& screen = {});

/// One line with no line end, such as `pay.txt: not ok (total): 41 kept, 1 rejected`.
std::string verdict(const Report& report, std::string_view file, const Screen& screen = {});

/// The problems and then the verdict, with its line end.
std::string render_report(const Report& report, std::string_view file, const Screen& screen);

}  // namespace rowcall::detail
