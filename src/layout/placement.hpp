// Which keys make sense where. A key that would do nothing is refused, because its writer expects something of it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <rowcall/layout_spec.hpp>

#include "layout/path.hpp"

namespace rowcall::detail {

using Keys = std::vector<std::string_view>;

struct RecordSite {
  Format format;
  const RecordSpec& record;
};

struct FieldSite {
  Format format;
  const RecordSpec* record;  ///< Null for a param.
  const FieldSpec& field;
  bool in_group = false;
};

struct MisplacedKey {
  std::string_view key;
  std::string_view reason;

  [[noreturn]] void fail(const Path& object) const { (object / key).fail("\"{}\" {}", key, reason); }
};

/// A key counts if its member is set, or if it is among those `written` in the JSON, even with its default value.
std::optional<MisplacedKey> misplaced_key(const LayoutSpec& layout, const Keys& written = {});
std::optional<MisplacedKey> misplaced_key(const RecordSite& site, const Keys& written = {});
std::optional<MisplacedKey> misplaced_key(const FieldSite& site, const Keys& written = {});

}  // namespace rowcall::detail
