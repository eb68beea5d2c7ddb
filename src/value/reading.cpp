#include "value/reading.hpp"

#include <fmt/format.h>

#include <rowcall/values/boolean.hpp>

#include "value/text.hpp"

namespace rowcall::detail {
namespace {

template <class T>
Value keep(const Decoded<T>& decoded, Misread& why) {
  why = decoded.why;
  return decoded ? Value{decoded.value} : Value{};
}

/// The first format that reads it wins. Failing that, one whose shape it has gives the reason.
template <class T>
Decoded<T> by_formats(Decoded<T> (*decode)(std::string_view, const TemporalFormat&), const Reading& reading,
                      std::string_view text) {
  if (reading.formats.empty()) return decode(text, {.utc = reading.type.utc});
  Misread why = Misread::malformed;
  for (const std::string& format : reading.formats) {
    const Decoded<T> decoded = decode(text, {format, reading.century_start, reading.type.utc});
    if (decoded) return decoded;
    if (why == Misread::malformed) why = decoded.why;
  }
  return why;
}

Value decode_any(const Reading& reading, std::string_view text, Misread& why) {
  switch (reading.type.kind) {
    case Type::text: break;
    case Type::integer: return keep(decode_int(text, reading.number), why);
    case Type::decimal: return keep(decode_decimal(text, reading.type.scale, reading.number), why);
    case Type::floating: return keep(decode_float(text, reading.number), why);
    case Type::boolean: return keep(decode_bool(text), why);
    case Type::date: return keep(by_formats(decode_date, reading, text), why);
    case Type::time: return keep(by_formats(decode_time, reading, text), why);
    case Type::datetime: return keep(by_formats(decode_datetime, reading, text), why);
  }
  return std::string{text};
}

/// A message is `expected WANTED, found "TEXT"`, and then any advice.
struct Complaint {
  std::string wanted;
  std::string advice{};
};

std::string marks_advice(const NumberFormat& number) {
  if (marks_are_open(number)) return R"(state "decimal_mark" or "thousands_mark" to say what its marks mean)";
  const std::string point = detail::in_quotes(std::string(1, point_of(number)));
  const std::string thousands = number.thousands_mark.empty() ? "open" : detail::in_quotes(number.thousands_mark);
  return fmt::format(R"("decimal_mark" is {}, "thousands_mark" is {}, and thousands come in threes)", point, thousands);
}

/// For a number that looks right to a person.
std::string spelling_advice(std::string_view text) {
  if (text.size() >= 2 && text.front() == '"' && text.back() == '"') return "its quotes are part of the text";
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char32_t code = first_character(text.substr(at)).code;
    if (code >= U'\uFF10' && code <= U'\uFF19') return "its digits are full-width, and only 0 to 9 are read";
  }
  return {};
}

bool sign_stands_apart(std::string_view text) {
  bool negative = false;
  return take_sign(text, negative) && chars::trim_spaces(text) != text;
}

Complaint about_number(const Reading& reading, Misread why, std::string_view text) {
  const Type type = reading.type.kind;
  const int scale = reading.type.scale;
  switch (why) {
    case Misread::out_of_range:
      if (type == Type::integer) return {"an int that fits 64 bits", R"("type": "decimal" holds 38 digits)"};
      if (type == Type::floating) return {"a number in the range of a float"};
      return {fmt::format("a number with at most {} digits before the point", max_decimal_digits - scale)};
    case Misread::inexact:
      if (type == Type::integer) return {"a whole number"};
      return {fmt::format("a number with at most {} digit{} after the point", scale, scale == 1 ? "" : "s"),
              R"(nothing is rounded, so it needs a larger "scale")"};
    case Misread::unclear_marks:
      return {"a number", sign_stands_apart(text) ? "a blank stands between its sign and its digits"
                                                  : marks_advice(reading.number)};
    case Misread::unwanted_sign: return {"a number without a sign", R"("sign" is "none")"};
    case Misread::unwanted_point: return {"a number without a point or an exponent", R"(the point is "implied")"};
    default: return {"a number", spelling_advice(text)};
  }
}

Complaint about_moment(const Reading& reading, Misread why) {
  const Type type = reading.type.kind;
  std::string wanted = fmt::format("a {}", name_of(type));
  for (const std::string& format : reading.formats) {
    wanted += (&format == &reading.formats.front() ? " in the format " : " or ") + detail::in_quotes(format);
  }
  switch (why) {
    case Misread::out_of_range: return {wanted, "in UTC it is outside the years 1 to 9999"};
    case Misread::inexact: return {wanted, "it is finer than a microsecond, and nothing is rounded"};
    case Misread::unwanted_time: return {wanted, R"(a time of day needs "type": "datetime")"};
    case Misread::unwanted_offset:
      return {wanted, type == Type::time ? "only a datetime can have an offset"
                                         : R"(an offset needs "utc": true, or %z in a "format")"};
    case Misread::no_such_moment: {
      const bool order_is_open = reading.formats.empty() && type != Type::time;
      return {wanted, fmt::format("there is no such {}{}", name_of(type),
                                  order_is_open ? R"( (if its parts are in another order, state a "format"))" : "")};
    }
    default:
      if (!reading.formats.empty()) return {wanted};
      return {wanted,
              type == Type::time
                  ? R"(a spelling other than 13:45, 13:45:30.5 or 1:45 PM needs a "format")"
                  : R"(a spelling other than 2027-01-31 or 31 Jan 2027, with any time after it, needs a "format")"};
  }
}

Complaint complain(const Reading& reading, Misread why, std::string_view text) {
  switch (reading.type.kind) {
    case Type::boolean: return {"true/false, t/f, yes/no, y/n or 1/0"};
    case Type::date:
    case Type::time:
    case Type::datetime: return about_moment(reading, why);
    default: return about_number(reading, why, text);
  }
}

}  // namespace

Value read_value(const Reading& reading, std::string_view text, std::string* why) {
  Misread reason = Misread::none;
  Value value = decode_any(reading, text, reason);
  if (reason != Misread::none && why != nullptr) {
    const auto [wanted, advice] = complain(reading, reason, text);
    *why =
        fmt::format("expected {}, found {}{}{}", wanted, detail::in_quotes(text), advice.empty() ? "" : ": ", advice);
  }
  return value;
}

Misread try_reading(const Reading& reading, std::string_view text) {
  Misread reason = Misread::none;
  decode_any(reading, text, reason);
  return reason;
}

}  // namespace rowcall::detail
