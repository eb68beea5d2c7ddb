#include "layout/reading.hpp"

#include <rowcall/values/characters.hpp>
#include <rowcall/values/time_format.hpp>

#include "value/text.hpp"

namespace rowcall::detail {
namespace {

constexpr int last_century_start = 9900;

bool is_mark(std::string_view text) {
  constexpr std::string_view parts_of_numbers = "0123456789+-()eE";
  return is_utf8(text) && count_chars(text) == 1 && static_cast<unsigned char>(text.front()) >= ' ' &&
         text.find_first_of(parts_of_numbers) == std::string_view::npos;
}

/// `Spec` is the layout or a field.
template <class Spec>
void apply_marks(const Spec& spec, const Path& path, NumberFormat& number) {
  if (const auto& mark = spec.decimal_mark) {
    if (!is_mark(*mark) || mark->size() != 1 || *mark == " ") {
      (path / "decimal_mark").fail(R"(expected one ASCII mark such as "." or ",", found {})", detail::in_quotes(*mark));
    }
    number.decimal_mark = mark->front();
  }
  if (const auto& mark = spec.thousands_mark) {
    if (!is_mark(*mark)) {
      (path / "thousands_mark").fail(R"(expected one mark such as "," or " ", found {})", detail::in_quotes(*mark));
    }
    number.thousands_mark = *mark;
  }
  if (number.thousands_mark == std::string_view{&number.decimal_mark, 1}) {
    (path / (spec.thousands_mark ? "thousands_mark" : "decimal_mark"))
        .fail(R"("decimal_mark" and "thousands_mark" are both {})", detail::in_quotes(number.thousands_mark));
  }
}

void apply_century(std::optional<int> start, const Path& path, Reading& reading) {
  if (!start) return;
  if (*start < 1 || *start > last_century_start) {
    (path / "century_start").fail("expected a year from 1 to {}, found {}", last_century_start, *start);
  }
  reading.century_start = *start;
}

void apply_formats(const FieldSpec& spec, const Path& path, Reading& reading) {
  const Type type = reading.type.kind;
  bool needs_century = false;
  for (const std::string& format : spec.format) {
    const FormatInfo info = inspect_format(format);
    if (!info.error.empty()) (path / "format").fail("{} cannot be used: {}", detail::in_quotes(format), info.error);
    if ((info.type == Type::time) != (type == Type::time) || (info.has_offset && type != Type::datetime)) {
      (path / "format")
          .fail(R"({} reads a {}, but "type" is {})", detail::in_quotes(format), name_of(info.type), name_of(type));
    }
    needs_century = needs_century || info.needs_century;
    reading.type.utc = reading.type.utc || info.has_offset;
  }
  if (needs_century && reading.century_start == 0) {
    (path / "format").fail(R"(%y needs "century_start": 1970 reads 69 as 2069 and 70 as 1970)");
  }
  if (!needs_century && spec.century_start) (path / "century_start").fail(R"("century_start" needs %y in "format")");
  reading.formats = spec.format;
}

}  // namespace

Reading inherited_reading(const LayoutSpec& layout) {
  Reading reading;
  apply_marks(layout, Path{}, reading.number);
  apply_century(layout.century_start, Path{}, reading);
  return reading;
}

Reading compile_reading(const LayoutSpec& layout, const FieldSpec& spec, const Path& path) {
  Reading reading = spec.expr ? Reading{} : inherited_reading(layout);
  reading.type = {spec.type.value_or(Type::text), 0, spec.utc};
  if (reading.type.kind == Type::decimal) {
    if (!spec.scale) path.fail(R"(a decimal needs "scale", its digits after the point)");
    if (*spec.scale < 0 || *spec.scale > max_decimal_digits) {
      (path / "scale").fail("expected 0 to {}, found {}", max_decimal_digits, *spec.scale);
    }
    reading.type.scale = static_cast<std::uint8_t>(*spec.scale);
  }
  reading.number.implied = spec.implied;
  reading.number.has_sign = spec.has_sign;
  reading.overpunch = spec.overpunch;
  reading.storage = spec.storage;
  if (spec.overpunch != Overpunch::none && !spec.has_sign) (path / "sign").fail("it is both overpunched and none");
  apply_marks(spec, path, reading.number);
  apply_century(spec.century_start, path, reading);
  apply_formats(spec, path, reading);
  return reading;
}

Value stated_value(const Reading& reading, const std::string& text, const Path& path) {
  if (!is_utf8(text)) path.fail("{} is not UTF-8", detail::in_quotes(text));
  if (reading.type.kind == Type::text) return text;
  const std::string_view written = chars::trim_spaces(text);
  if (written.empty()) path.fail("expected a value of type {}, found none", name_of(reading.type.kind));

  Reading as_in_file = reading;
  as_in_file.number.implied = false;
  Reading as_plain;
  as_plain.type = reading.type;
  std::string why;
  Value own = read_value(as_in_file, written, &why);
  Value plain = read_value(as_plain, written);
  if (own.index() == 0 && plain.index() == 0) path.fail("{}", why);
  if (own.index() == 0) return plain;
  if (plain.index() != 0 && plain != own && reading.formats.empty()) {
    path.fail("{} is one number with a point and another with the layout's marks; write it so that only one fits",
              detail::in_quotes(text));
  }
  return own;
}

}  // namespace rowcall::detail
