// Mainframe data, read a byte and a digit at a time.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "layout/plan.hpp"
#include "value/cells.hpp"

namespace rowcall::reference {

/// None if the bytes are not valid.
std::optional<std::string> converted(const std::string& from, const std::string& to, std::string_view bytes);
inline std::optional<std::string> decoded(const std::string& encoding, std::string_view bytes) {
  return converted(encoding, "utf-8", bytes);
}
inline bool is_ebcdic(const std::string& encoding) { return decoded(encoding, "\xF0") == "0"; }

detail::Cell stored_cell(const detail::Field& field, const std::string& encoding, std::string_view bytes);
detail::Cell overpunched_cell(const detail::Reading& reading, const std::string& encoding, std::string text);

}  // namespace rowcall::reference
