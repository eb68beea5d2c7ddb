// A run of values of one type, as the engine holds them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include <rowcall/types.hpp>

namespace rowcall {

/// What a cell holds. Callers only meet the first two: a failed cell rejects its row.
enum class State : std::uint8_t { null, valid, unreadable, overflow, divided_by_zero, bad_cast, bad_argument };

constexpr bool failed(State state) { return state > State::valid; }

/// A view of `size` cells. The stored form of each type:
///
///     text  Span (into `text`)    int   int64_t    decimal  Int128     float           double
///     bool  uint8_t               date  int32_t    time, datetime  int64_t
///
/// A text cell that is not valid has an empty span. Other such cells hold a number that means nothing.
struct Column {
  ValueType type;
  std::size_t size = 0;
  const State* states = nullptr;
  const void* data = nullptr;
  const char* text = nullptr;
  bool zero_if_null = false;  ///< If so, each null cell holds 0.

  bool is_null(std::size_t row) const { return states[row] != State::valid; }

  /// All cells in their stored form, which `Stored` must be.
  template <class Stored>
  std::span<const Stored> values() const {
    return {static_cast<const Stored*>(data), size};
  }

  /// A cell that is not null. `T` must be the column's C++ type.
  template <class T>
  T get(std::size_t row) const {
    if constexpr (std::is_same_v<T, std::string_view>) {
      return values<Span>()[row].in(text);
    } else if constexpr (std::is_same_v<T, Decimal>) {
      return {values<Int128>()[row], type.scale};
    } else if constexpr (std::is_same_v<T, bool>) {
      return values<std::uint8_t>()[row] != 0;
    } else if constexpr (std::is_same_v<T, Date>) {
      return {values<std::int32_t>()[row]};
    } else if constexpr (std::is_same_v<T, Time> || std::is_same_v<T, DateTime>) {
      return {values<std::int64_t>()[row]};
    } else {
      return values<T>()[row];
    }
  }
};

}  // namespace rowcall
