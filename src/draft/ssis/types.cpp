#include "draft/ssis/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include <pugixml.hpp>

#include <rowcall/values/characters.hpp>

namespace rowcall::detail::ssis {
namespace {

constexpr std::size_t currency = 6;
constexpr std::size_t unsigned_long = 21;
constexpr std::size_t with_offset = 146;

constexpr auto types = std::to_array<TypeInfo>({
    {16, "I1", Type::integer, true},
    {2, "I2", Type::integer, true},
    {3, "I4", Type::integer, true},
    {20, "I8", Type::integer},
    {17, "UI1", Type::integer, true},
    {18, "UI2", Type::integer, true},
    {19, "UI4", Type::integer, true},
    {unsigned_long, "UI8", Type::decimal},
    {4, "R4", Type::floating},
    {5, "R8", Type::floating},
    {currency, "CY", Type::decimal},
    {14, "DECIMAL", Type::decimal},
    {131, "NUMERIC", Type::decimal},
    {129, "STR", Type::text},
    {130, "WSTR", Type::text},
    {302, "TEXT", Type::text},
    {303, "NTEXT", Type::text},
    {72, "GUID", Type::text},
    {8, "BSTR", Type::text},  // Of a variable.
    {11, "BOOL", Type::boolean},
    {7, "DATE", Type::datetime},
    {133, "DBDATE", Type::date},
    {134, "DBTIME", Type::time},
    {145, "DBTIME2", Type::time},
    {135, "DBTIMESTAMP", Type::datetime},
    {304, "DBTIMESTAMP2", Type::datetime},
    {with_offset, "DBTIMESTAMPOFFSET", Type::datetime},
    {64, "FILETIME", Type::datetime},
});

using enum Locale::Order;

constexpr auto locales = std::to_array<Locale>({
    {127, '.', month_first, '/'},       // Invariant.
    {1033, '.', month_first, '/'},      // English: United States,
    {2057, '.', day_first, '/'},        // United Kingdom,
    {3081, '.', day_first, '/'},        // Australia,
    {5129, '.', day_first, '/'},        // New Zealand,
    {6153, '.', day_first, '/'},        // Ireland.
    {1031, ',', day_first, '.', true},  // German: Germany,
    {3079, ',', day_first, '.', true},  // Austria,
    {2055, '.', day_first, '.'},        // Switzerland.
    {1036, ',', day_first, '/'},        // French: France.
    {3082, ',', day_first, '/', true},  // Spanish: Spain,
    {1034, ',', day_first, '/', true},  // Spain, with the traditional sort,
    {2058, '.', day_first, '/'},        // Mexico.
    {1046, ',', day_first, '/', true},  // Portuguese: Brazil.
    {1040, ',', day_first, '/', true},  // Italian.
    {1043, ',', day_first, '-', true},  // Dutch.
    {1030, ',', day_first, '-', true},  // Danish.
    {1044, ',', day_first, '.'},        // Norwegian.
    {1035, ',', day_first, '.'},        // Finnish.
    {1053, ',', year_first, '-'},       // Swedish.
    {1045, ',', day_first, '.'},        // Polish.
    {1029, ',', day_first, '.'},        // Czech.
    {1060, ',', day_first, '.', true},  // Slovenian.
    {1049, ',', day_first, '.'},        // Russian.
    {1055, ',', day_first, '.', true},  // Turkish.
    {1041, '.', year_first, '/'},       // Japanese.
    {1042, '.', year_first, '-'},       // Korean.
    {2052, '.', year_first, '/'},       // Chinese: China,
    {1028, '.', year_first, '/'},       // Taiwan.
});

template <class Item, std::size_t count, class Test>
const Item* find_in(const std::array<Item, count>& items, Test test) {
  const auto found = std::ranges::find_if(items, test);
  return found == items.end() ? nullptr : &*found;
}

}  // namespace

const TypeInfo* find_type(std::size_t code) {
  return find_in(types, [&](const TypeInfo& type) { return type.code == code; });
}

const TypeInfo* find_type(std::string_view name) {
  return find_in(types, [&](const TypeInfo& type) { return chars::same_letters(type.name, name); });
}

ValueType value_type_of(const DataType& type) {
  const TypeInfo* const info = find_type(type.code);
  if (info == nullptr) return {};
  if (info->kind != Type::decimal) return {.kind = info->kind, .utc = type.code == with_offset};
  const std::size_t scale = type.code == currency ? 4 : type.code == unsigned_long ? 0 : type.scale;
  return {Type::decimal, static_cast<std::uint8_t>(std::min<std::size_t>(scale, max_decimal_digits))};
}

void set_type(FieldSpec& field, ValueType type) {
  field.type = type.kind;
  if (type.kind == Type::decimal) field.scale = type.scale;
  field.utc = type.utc;
}

std::string encoding_of(std::size_t code_page) {
  const auto within = [&](std::size_t first, std::size_t last) { return code_page >= first && code_page <= last; };
  if (within(1250, 1258)) return fmt::format("windows-{}", code_page);
  if (within(28591, 28605)) return fmt::format("iso-8859-{}", code_page - 28590);
  if (within(20273, 20297) || code_page == 20871) return fmt::format("IBM{}", code_page - 20000);
  if (within(1140, 1149)) return fmt::format("IBM{}", code_page);
  switch (code_page) {
    case 65001: return "utf-8";
    case 1200: return "utf-16le";
    case 1201: return "utf-16be";
    case 20127: return "ascii";
    case 10000: return "macintosh";
    case 20866: return "koi8-r";
    case 21866: return "koi8-u";
    case 51932: return "euc-jp";
    case 51949: return "euc-kr";
    case 54936: return "gb18030";
    case 21025: return "IBM1025";
    case 37:
    case 500:
    case 870:
    case 875:
    case 1026:
    case 1047: return fmt::format("IBM{:03}", code_page);
    default: return fmt::format("cp{}", code_page);
  }
}

const Locale* find_locale(std::size_t id) {
  return find_in(locales, [&](const Locale& locale) { return locale.id == id; });
}

bool follows_date_order(const DataType& type) {
  const ValueType value = value_type_of(type);
  return (value.kind == Type::date || value.kind == Type::datetime) && !value.utc;
}

std::vector<std::string> formats_of(const DataType& type, const Locale& locale) {
  if (!follows_date_order(type) || locale.order == year_first) return {};
  const bool has_time = value_type_of(type).kind == Type::datetime;
  const std::string day = locale.order == day_first ? fmt::format("%d{0}%m{0}%Y", locale.date_mark)
                                                    : fmt::format("%m{0}%d{0}%Y", locale.date_mark);
  if (!has_time) return {"%Y-%m-%d", day};
  std::vector<std::string> formats{"%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M:%S.%f", "%Y-%m-%d"};
  for (const std::string_view clock : {"", " %H:%M", " %H:%M:%S"}) formats.push_back(fmt::format("{}{}", day, clock));
  if (locale.order == month_first) formats.push_back(day + " %I:%M:%S %p");
  return formats;
}

std::optional<std::string> hex_character(std::string_view text) {
  constexpr std::size_t digits = 4;
  std::uint16_t code = 0;
  if (text.size() < digits ||
      std::from_chars(text.data(), text.data() + digits, code, 16).ptr != text.data() + digits ||
      (code >= 0xD800 && code < 0xE000)) {
    return std::nullopt;
  }
  return pugi::as_utf8(std::wstring(1, static_cast<wchar_t>(code)));
}

}  // namespace rowcall::detail::ssis
