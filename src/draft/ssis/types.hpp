// SSIS's data types, code pages and locales, as a layout says them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/layout_spec.hpp>

#include "draft/ssis/package.hpp"

namespace rowcall::detail::ssis {

struct TypeInfo {
  std::size_t code;
  std::string_view name;  ///< As in a cast without `DT_`, and in other letter case in a data flow.
  Type kind;
  bool is_small = false;  ///< An integer of at most 32 bits.
};

/// Null for bytes and images, which no field holds, and for what is unknown.
const TypeInfo* find_type(std::size_t code);
const TypeInfo* find_type(std::string_view name);

/// Text, where `find_type` finds none.
ValueType value_type_of(const DataType& type);

void set_type(FieldSpec& field, ValueType type);

/// The name that iconv has for it.
std::string encoding_of(std::size_t code_page);

struct Locale {
  enum class Order : std::uint8_t { year_first, month_first, day_first };
  std::size_t id;
  char decimal_mark;
  Order order;
  char date_mark;
  bool groups_with_point = false;  ///< As in `1.234,50`.
};

/// Null if it is not known.
const Locale* find_locale(std::size_t id);

/// The formats that a column of this type may be written in. None where a field reads them all without being told.
std::vector<std::string> formats_of(const DataType& type, const Locale& locale);

/// Does this type's text depend on the locale's order of day and month?
bool follows_date_order(const DataType& type);

/// The character that four hexadecimal digits at the start of `text` name, if they do.
std::optional<std::string> hex_character(std::string_view text);

}  // namespace rowcall::detail::ssis
