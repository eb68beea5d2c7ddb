// The types that a field can have, and the C++ values that stand for them.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace rowcall {

enum class Type : std::uint8_t { text, integer, decimal, floating, boolean, date, time, datetime };

/// A type with its parameters.
struct ValueType {
  Type kind = Type::text;
  std::uint8_t scale = 0;  ///< Of a decimal: digits after the point.
  bool utc = false;        ///< Of a datetime: it names an instant, not a clock reading.
  bool operator==(const ValueType&) const = default;
};

/// The type's name in a layout.
constexpr std::string_view name_of(Type type) {
  switch (type) {
    case Type::text: return "text";
    case Type::integer: return "int";
    case Type::decimal: return "decimal";
    case Type::floating: return "float";
    case Type::boolean: return "bool";
    case Type::date: return "date";
    case Type::time: return "time";
    case Type::datetime: return "datetime";
  }
  return {};
}

/// A two's-complement integer, laid out as Arrow's decimal128.
struct alignas(16) Int128 {
  std::uint64_t low = 0;
  std::int64_t high = 0;

  constexpr Int128() = default;
  constexpr Int128(std::int64_t value) : low(static_cast<std::uint64_t>(value)), high(value < 0 ? -1 : 0) {}
  constexpr Int128(std::int64_t high_half, std::uint64_t low_half) : low(low_half), high(high_half) {}
  bool operator==(const Int128&) const = default;
};

inline constexpr int max_decimal_digits = 38;

/// Exactly `unscaled / 10^scale`. Equality is of both parts: 1.5 is not 1.50.
struct Decimal {
  Int128 unscaled;
  int scale = 0;
  bool operator==(const Decimal&) const = default;
};

struct Date {
  std::int32_t days = 0;  ///< Since 1970-01-01.
  auto operator<=>(const Date&) const = default;
};

struct Time {
  std::int64_t micros = 0;  ///< Since midnight.
  auto operator<=>(const Time&) const = default;
};

struct DateTime {
  std::int64_t micros = 0;  ///< Since 1970-01-01 00:00.
  auto operator<=>(const DateTime&) const = default;
};

/// One owned value of any type, or null. After null, the alternatives are in the order of `Type`.
using Value = std::variant<std::monostate, std::string, std::int64_t, Decimal, double, bool, Date, Time, DateTime>;

/// The bytes [begin, end) of some text.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  constexpr std::uint32_t size() const { return end - begin; }
  constexpr std::string_view in(const char* text) const { return {text + begin, size()}; }
  bool operator==(const Span&) const = default;
};

}  // namespace rowcall
