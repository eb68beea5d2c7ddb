// Kernels for dates and times whose digits always stand in the same places. An empty span is null and zero; any
// other spelling is left `unreadable`, for the second look. Arrays come from the arena.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <rowcall/column.hpp>
#include <rowcall/types.hpp>

namespace rowcall::scan {

struct Stencil {
  static constexpr std::size_t max_size = 32;
  enum class Fraction : std::uint8_t { never, optional, always };

  /// Empty if the format has a part of varying width, or one that needs more than digits.
  static std::optional<Stencil> of(std::string_view format, Type type, int century_start);

  std::array<std::uint8_t, max_size> expected{};  ///< Each literal, and '0' for a digit.
  std::array<std::uint8_t, max_size> leeway{};    ///< How far a byte may be from that.
  /// Where the digits of CCYYMMDDhhmmss stand in each half of the value; 0x80 for none.
  std::array<std::uint8_t, max_size> digits{};
  std::uint32_t size = 0;
  int century_start = 0;                ///< 0 unless the year has two digits.
  Fraction fraction = Fraction::never;  ///< Do a point and up to 6 digits follow?
  bool zulu = false;                    ///< A `Z` comes last.
};

struct Moments {
  const char* text;
  const Span* spans;
  std::size_t count;
  State* states;
};

void read_dates(const Moments& moments, const Stencil& stencil, std::int32_t* days);
void read_times(const Moments& moments, const Stencil& stencil, bool with_date, std::int64_t* micros);

}  // namespace rowcall::scan
