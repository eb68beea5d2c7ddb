// Cuts the records of a fixed-width sketch into fields, by what the whole file has at each position.
#pragma once

#include "draft/infer/input.hpp"
#include "draft/infer/nesting.hpp"
#include "draft/infer/sketch.hpp"

namespace rowcall::detail::infer {

void cut_into_fields(const Input& input, const Nesting& nesting, Sketch& sketch);

/// The text of a record of the sketch after its tag, with one byte for each position.
std::string_view rest_of(const Rows& rows, std::size_t row, Positions positions, std::string& room);

}  // namespace rowcall::detail::infer
