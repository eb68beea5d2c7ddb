// What a decoder gives back: a value, or the reason why the text is not one.
#pragma once

#include <cstdint>

namespace rowcall {

enum class Misread : std::uint8_t {
  none,
  malformed,       ///< Not a spelling of the type, or not in the stated format.
  out_of_range,    ///< Too large or too small for the type.
  inexact,         ///< It would need rounding.
  unclear_marks,   ///< Its points and commas are ambiguous, or do not fit the stated marks.
  unwanted_sign,   ///< It has a sign, and the format has none.
  unwanted_point,  ///< It has a point or an exponent, and the point is implied.
  no_such_moment,  ///< Well formed, but not in the calendar or on the clock.
  unwanted_time,   ///< A date with a time other than midnight.
  unwanted_offset  ///< It has an offset from UTC, and the result is not UTC.
};

template <class T>
struct [[nodiscard]] Decoded {
  T value{};
  Misread why = Misread::none;

  constexpr Decoded(T read) : value(read) {}
  constexpr Decoded(Misread reason) : why(reason) {}
  constexpr explicit operator bool() const { return why == Misread::none; }
};

}  // namespace rowcall
