// Counts and sums inside the runs of digits of fixed-width trailers, which show where fields start and end.
#pragma once

#include <vector>

#include <rowcall/types.hpp>

#include "draft/infer/nesting.hpp"

namespace rowcall::detail::infer {

/// For each table of a sketch whose records are not cut yet, the totals and what they sum, as positions after the tag.
std::vector<std::vector<Span>> find_total_places(const Input& input, const Layout& layout, const Nesting& nesting);

}  // namespace rowcall::detail::infer
