#pragma once

#include <cstdint>

namespace rowcall::detail {

/// What a frame is: the index of its record type, or one of these.
using Kind = std::uint16_t;
namespace kinds {
inline constexpr Kind unknown = 0xFFF0;
inline constexpr Kind blank = 0xFFF1;
inline constexpr Kind comment = 0xFFF2;
inline constexpr Kind header = 0xFFF3;
inline constexpr Kind title = 0xFFF4;
inline constexpr Kind in_set = 0xFFF5;     ///< A line that its set accounts for.
inline constexpr Kind unclaimed = 0xFFF6;  ///< A pair that nothing takes.
inline constexpr Kind between_sets = 0xFFF7;
inline constexpr Kind undecided = 0xFFF8;
constexpr bool is_record(Kind kind) { return kind < unknown; }
/// Is it the first frame of something that is neither blank nor a comment?
constexpr bool counts_as_line(Kind kind) { return kind <= unknown || kind == header || kind == between_sets; }
}  // namespace kinds

}  // namespace rowcall::detail
