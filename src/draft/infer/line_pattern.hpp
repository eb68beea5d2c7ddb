// A pattern for an intro line or a footer: its words stay, and what holds digits is captured.
#pragma once

#include <string>
#include <string_view>

namespace rowcall::detail::infer {

struct LinePattern {
  std::string text{};
  std::string shape{};  ///< The same for two that match the same lines.
  bool has_captures = false;
};

/// Unless its place in the file `is_known`, a line with no word is matched as it stands: captures would match data.
LinePattern pattern_of(std::string_view line, std::string_view delimiter, bool is_known);

/// Matches this line and no other.
std::string literal_pattern(std::string_view line, std::string_view delimiter);

}  // namespace rowcall::detail::infer
