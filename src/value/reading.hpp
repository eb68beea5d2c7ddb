// How one field's text becomes a value: the slow second look, which knows every spelling and every message.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <rowcall/layout_spec.hpp>
#include <rowcall/types.hpp>
#include <rowcall/values/number.hpp>
#include <rowcall/values/temporal.hpp>

namespace rowcall::detail {

struct Reading {
  ValueType type;
  NumberFormat number;
  std::vector<std::string> formats;  ///< Of dates and times, tried in order. None: the spellings that are certain.
  int century_start = 0;
  Overpunch overpunch = Overpunch::none;  ///< `read_value` heeds neither of these: see overpunch.hpp and stored.hpp.
  Storage storage = Storage::text;
};

/// Reads text that is trimmed and not empty. Gives null if it cannot be read, and then sets `*why`, if asked, to a
/// message such as `expected a number, found "12A"` that names any key which would settle it.
Value read_value(const Reading& reading, std::string_view text, std::string* why = nullptr);

/// Why `read_value` would give null; `Misread::none` if it would not.
Misread try_reading(const Reading& reading, std::string_view text);

}  // namespace rowcall::detail
