#include "mainframe.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "value/text.hpp"

namespace rowcall::reference {
namespace {

using detail::Cell;

Cell whole_number(detail::Reading reading, bool negative, const std::string& digits) {
  reading.number = {.implied = true, .has_sign = reading.number.has_sign};
  const Value value = detail::read_value(reading, negative ? '-' + digits : digits);
  return value.index() == 0 ? Cell{State::unreadable} : Cell{value};
}

/// Long multiplication, on decimal digits.
void multiply_and_add(std::string& digits, int factor, int carry) {
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit, carry /= 10) {
    carry += (*digit - '0') * factor;
    *digit = static_cast<char>('0' + carry % 10);
  }
}

Cell binary_cell(const detail::Reading& reading, std::string_view bytes) {
  const bool negative = reading.number.has_sign && (bytes.front() & 0x80) != 0;
  std::string digits(40, '0');
  for (const char byte : bytes) multiply_and_add(digits, 256, static_cast<unsigned char>(negative ? ~byte : byte));
  multiply_and_add(digits, 1, negative ? 1 : 0);
  return whole_number(reading, negative, digits);
}

Cell packed_cell(const detail::Reading& reading, const std::string& encoding, std::string_view bytes) {
  for (const char padding : {is_ebcdic(encoding) ? '\x40' : ' ', '\0'}) {
    if (bytes == std::string(bytes.size(), padding)) return {};
  }
  std::string digits;
  for (const char byte : bytes) digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  const char sign = digits.back();
  digits.pop_back();
  if (sign < 'a' || digits.find_first_of("abcdef") != std::string::npos) return Cell{State::unreadable};
  return whole_number(reading, sign == 'b' || sign == 'd', digits);
}

double float_of(Storage storage, std::string_view bytes) {
  std::uint64_t bits = 0;
  for (const char byte : bytes.substr(storage == Storage::ibm_float ? 1 : 0))
    bits = bits * 256 + static_cast<unsigned char>(byte);
  if (storage == Storage::ibm_float) {
    const int places = 2 * static_cast<int>(bytes.size() - 1);
    return static_cast<double>(bits) * std::pow(16.0, (bytes[0] & 0x7F) - 64 - places) *
           ((bytes[0] & 0x80) != 0 ? -1 : 1);
  }
  return bytes.size() == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

}  // namespace

std::optional<std::string> converted(const std::string& from, const std::string& to, std::string_view bytes) {
  thread_local std::map<std::pair<std::string, std::string>, std::shared_ptr<void>> converters;
  std::shared_ptr<void>& converter = converters[{from, to}];
  if (!converter) converter.reset(iconv_open(to.c_str(), from.c_str()), iconv_close);
  std::string source{bytes};
  std::string text(4 * bytes.size(), '\0');
  char* in = source.data();
  char* out = text.data();
  std::size_t in_left = source.size();
  std::size_t out_left = text.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  text.resize(text.size() - out_left);
  if (in_left != 0 || (to == "utf-8" && !detail::is_utf8(text))) return {};
  return text;
}

Cell stored_cell(const detail::Field& field, const std::string& encoding, std::string_view bytes) {
  if (bytes.size() != field.width) return bytes.empty() ? Cell{} : Cell{State::unreadable};
  const Storage storage = field.reading.storage;
  std::string big_endian{bytes};
  if (storage == Storage::binary_le || storage == Storage::ieee_le) std::ranges::reverse(big_endian);
  const Cell cell = field.reading.type.kind == Type::floating ? Cell{Value{float_of(storage, big_endian)}}
                    : storage == Storage::packed              ? packed_cell(field.reading, encoding, bytes)
                                                              : binary_cell(field.reading, big_endian);
  return std::ranges::count(field.null_values, cell.value) > 0 ? Cell{} : cell;
}

Cell overpunched_cell(const detail::Reading& reading, const std::string& encoding, std::string text) {
  const bool leads = reading.overpunch == Overpunch::leading;
  const bool ebcdic = is_ebcdic(encoding);
  for (int digit = 0; digit < 10; ++digit) {
    const auto zoned = [&](int zone, std::string_view in_ascii) {
      return ebcdic ? decoded(encoding, std::string(1, static_cast<char>(zone + digit))).value()
                    : std::string(1, in_ascii[digit]);
    };
    for (const auto& [character, sign] : {std::pair{zoned(0xF0, "0123456789"), ""},
                                          {zoned(0xC0, "{ABCDEFGHI"), ""},
                                          {zoned(0xD0, "}JKLMNOPQR"), "-"},
                                          {zoned(0xD0, "pqrstuvwxy"), "-"}}) {
      if (leads ? !text.starts_with(character) : !text.ends_with(character)) continue;
      text.replace(leads ? 0 : text.size() - character.size(), character.size(), std::to_string(digit));
      const std::string allowed = "0123456789" + reading.number.thousands_mark + detail::point_of(reading.number);
      const Value value =
          text.find_first_not_of(allowed) == std::string::npos ? detail::read_value(reading, sign + text) : Value{};
      return value.index() == 0 ? Cell{State::unreadable} : Cell{value};
    }
  }
  return Cell{State::unreadable};
}

}  // namespace rowcall::reference
