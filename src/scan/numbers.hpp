// Kernels for plainly spelled numbers: an optional minus, digits and at most one point. An empty span is
// zero; any other spelling is left `unreadable`, for the second look. Arrays come from the arena.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <rowcall/column.hpp>
#include <rowcall/types.hpp>

namespace rowcall::scan {

struct Numbers {
  const char* text;
  Span* spans;  ///< A few are cleared past `count`.
  std::size_t count;
  char point;  ///< 0 if there may be none.
  bool has_sign;
  State* states;  ///< Null or valid, as each span is empty or not.
};

void read_ints(const Numbers& numbers, std::int64_t* values);

/// `shift` is the column's scale, or 0 if the point is implied.
void read_decimals(const Numbers& numbers, int shift, Int128* values);

/// With no `values`, it only marks what is unreadable, in about half the time.
void read_floats(const Numbers& numbers, double* values);

/// Adds up the rows between each two `bounds`, where a value is `words` words long. False if one is negative or large.
bool add_small(const void* values, std::size_t words, std::span<const std::uint32_t> bounds, Int128* sums);

}  // namespace rowcall::scan
