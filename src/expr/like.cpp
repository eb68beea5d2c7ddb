#include <algorithm>
#include <string>
#include <string_view>

#include "expr/operations.hpp"
#include "expr/text_kernel.hpp"

namespace rowcall::expr {
namespace {

bool ends_in_escape(std::string_view pattern, std::string_view escape) {
  if (escape.empty()) return false;
  bool escaped = false;
  for (; pattern.ends_with(escape); pattern.remove_suffix(escape.size())) escaped = !escaped;
  return escaped;
}

/// Only the latest `%` is ever retried, so the time is at most the product of the two lengths.
bool matches(std::string_view text, std::string_view pattern, std::string_view escape) {
  constexpr std::size_t none = std::string_view::npos;
  std::size_t in_text = 0;
  std::size_t in_pattern = 0;
  std::size_t retry_text = 0;
  std::size_t retry_pattern = none;
  while (in_text < text.size() || in_pattern < pattern.size()) {
    const bool escaped = !escape.empty() && pattern.substr(in_pattern).starts_with(escape);
    if (escaped) in_pattern += escape.size();
    const bool more = in_pattern < pattern.size();
    if (more && !escaped && pattern[in_pattern] == '%') {
      retry_pattern = ++in_pattern;
      retry_text = in_text;
      if (in_pattern == pattern.size()) return true;
    } else if (in_text == text.size()) {
      return false;
    } else if (more && !escaped && pattern[in_pattern] == '_') {
      in_text = next_character(text, in_text);
      ++in_pattern;
    } else if (more && pattern[in_pattern] == text[in_text]) {
      ++in_text;
      ++in_pattern;
    } else if (retry_pattern != none) {
      in_text = retry_text = next_character(text, retry_text);
      in_pattern = retry_pattern;
    } else {
      return false;
    }
  }
  return true;
}

/// A quicker step for a pattern whose only wildcards are a `%` at either end, or else null.
StepPtr like_plain(const StepPtr& text, std::string_view pattern) {
  const bool open_start = pattern.starts_with('%');
  if (open_start) pattern.remove_prefix(1);
  const bool open_end = pattern.ends_with('%');
  if (open_end) pattern.remove_suffix(1);
  if (pattern.find_first_of("%_") != std::string_view::npos) return nullptr;
  const StepPtr plain = make_constant({Type::text}, detail::Cell{Value{std::string{pattern}}});
  if (!open_start) return open_end ? starts_with({text, plain}) : compare(Relation::equal, text, plain);
  const auto has = [open_end](std::string_view whole, std::string_view part) {
    return open_end ? whole.find(part) != std::string_view::npos : whole.ends_with(part);
  };
  return make_step({Type::boolean}, {text, plain}, scalar_binary<std::string_view>(has));
}

std::string escape_of(const Steps& texts) {
  if (texts.size() < 3) return {};
  const auto* const escape = texts[2]->constant_as<std::string>();
  if (escape == nullptr || next_character(*escape, 0) < escape->size()) {
    throw SourceError("like's escape must be one character, in single quotes");
  }
  return *escape;
}

}  // namespace

StepPtr like(const Steps& arguments) {
  const Steps texts = require_texts(arguments, "like");
  const std::string escape = escape_of(texts);
  const auto* const fixed = texts[1]->constant_as<std::string>();
  if (fixed != nullptr && ends_in_escape(*fixed, escape))
    throw SourceError("like's pattern ends in its escape character");
  if (fixed != nullptr && escape.empty()) {
    if (StepPtr plain = like_plain(texts[0], *fixed)) return plain;
  }
  const auto test = [escape](std::string_view text, std::string_view pattern) {
    return Checked<bool>{matches(text, pattern, escape),
                         fault_if(ends_in_escape(pattern, escape), State::bad_argument)};
  };
  return make_step({Type::boolean}, {texts[0], texts[1]}, scalar_binary<std::string_view>(test),
                   {.can_fail = fixed == nullptr && !escape.empty()});
}

}  // namespace rowcall::expr
