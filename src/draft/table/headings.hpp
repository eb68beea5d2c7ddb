// What a column's heading suggests that it holds.
#pragma once

#include <cstdint>
#include <string_view>

namespace rowcall::detail::table {

/// A `position` is a start, unless another column is plainly that.
enum class Hint : std::uint8_t {
  none,
  name,
  description,
  start,
  position,
  end,
  width,
  decimals,
  ordinal,
  type,
  record,
  value
};

Hint hint_of(std::string_view heading);

}  // namespace rowcall::detail::table
