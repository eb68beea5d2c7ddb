// A delimited file of one kind of row, perhaps with an intro, a header and a footer.
#pragma once

#include <cstddef>
#include <span>

#include "draft/infer/dialect.hpp"
#include "draft/infer/sketch.hpp"

namespace rowcall::detail::infer {

/// `rows` is not empty. The file `is_ended` if its last line has a line end.
void add_table(std::span<const Row> rows, bool is_ended, Sketch& sketch);

/// Could each cell be the name of a column?
bool looks_like_names(const Row& row);

/// Adds fields that are named by their place, until the record has so many.
void add_fields(RecordSpec& record, std::size_t width);

Lines texts_of(std::span<const Row> rows);

}  // namespace rowcall::detail::infer
