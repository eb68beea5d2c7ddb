// JSON text as a small tree whose numbers keep their digits.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rowcall::detail {

struct Json {
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };
  Kind kind = Kind::null;
  std::string key;          ///< Of an object's member.
  std::string text;         ///< A string's content; any other scalar as it was written.
  std::vector<Json> items;  ///< Of an array or an object, in order. A repeated key is there twice.
};

/// Reads one object, after a byte-order mark if there is one. Throws `LayoutError`.
Json parse_json_object(std::string_view text);

}  // namespace rowcall::detail
