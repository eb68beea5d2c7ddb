#include "expr/literal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <variant>

#include <rowcall/values/characters.hpp>

#include "value/reading.hpp"

namespace rowcall::expr {
namespace {

/// How many decimal places a number's text writes, with its exponent taken into account.
std::int64_t places_in(std::string_view text) {
  std::int64_t places = 0;
  if (const std::size_t point = text.find('.'); point != std::string_view::npos) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789", point + 1), text.size());
    places = static_cast<std::int64_t>(end - point - 1);
  }
  int exponent = 0;
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::from_chars(text.data() + mark + 1, text.data() + text.size(), exponent);
  }
  return places - exponent;
}

}  // namespace

SourceError error_at(std::size_t offset, std::string_view message) {
  return SourceError{fmt::format("{} (at position {})", message, offset + 1)};
}

ValueType type_of(const Value& value) {
  if (const auto* const decimal = std::get_if<Decimal>(&value)) {
    return {Type::decimal, static_cast<std::uint8_t>(decimal->scale)};
  }
  return {value.index() == 0 ? Type::text : static_cast<Type>(value.index() - 1)};
}

Value read_as(ValueType type, std::string_view text, std::string* why) {
  text = detail::chars::trim_spaces(text);
  if (text.empty()) {
    if (why != nullptr) *why = fmt::format("empty text is no {}", name_of(type.kind));
    return {};
  }
  detail::Reading reading;
  reading.type = type;
  return detail::read_value(reading, text, why);
}

Value read_exact_number(std::string_view text) {
  if (text.find('.') == std::string_view::npos) {
    if (Value whole = read_as({Type::integer}, text); whole.index() != 0) return whole;
  }
  const auto scale = std::clamp<std::int64_t>(places_in(text), 0, max_decimal_digits);
  return read_as({Type::decimal, static_cast<std::uint8_t>(scale)}, text);
}

}  // namespace rowcall::expr
