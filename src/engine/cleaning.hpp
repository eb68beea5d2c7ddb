// Takes padding, quotes and escapes off a column's text, and finds its nulls.
#pragma once

#include <cstddef>

#include "engine/block.hpp"

namespace rowcall::detail {

/// A column's text while it is being cleaned.
struct Texts {
  const char* text;
  Span* spans;
  std::size_t count;
  State* states;
};

/// Trims and unquotes each span as the field says, and marks it null or valid.
void clean(Block& block, const Field& field, bool may_be_quoted, Texts& texts, bool captured = false);

}  // namespace rowcall::detail
