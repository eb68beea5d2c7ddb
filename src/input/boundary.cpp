#include "input/boundary.hpp"

#include <algorithm>
#include <cstdint>

#include <rowcall/frame/lines.hpp>

namespace rowcall::detail {
namespace {

bool may_delimit(const LayoutSpec& spec, char byte) {
  const std::string_view delimiters = spec.delimiter ? std::string_view{*spec.delimiter} : ",|;\t";
  return std::ranges::any_of(delimiters, [byte](char delimiter) { return delimiter == byte; });
}

bool starts_line(std::string_view window, std::size_t at) {
  return is_line_end(window[at - 1]) && !is_line_end(window[at]);
}

bool follows_blank_lines(std::string_view above, std::size_t wanted) {
  const std::size_t last = above.find_last_not_of(" \t\r\n");
  if (last == std::string_view::npos) return false;
  std::size_t ends = 0;
  for (auto at = static_cast<std::uint32_t>(last); (at = find_line_end(above, at)) < above.size(); ++ends) {
    at = after_line_end(above, at, Ending::file);
  }
  return ends > wanted;
}

/// The last line start in [from, to) at which a record could begin.
std::optional<std::size_t> last_start(const LayoutSpec& spec, std::string_view window, std::size_t from,
                                      std::size_t to) {
  for (std::size_t at = to; at-- > from + 1;) {
    if (starts_line(window, at) && starts_record(spec, window.substr(at)) &&
        (spec.format != Format::keyvalue || follows_blank_lines(window.substr(0, at), spec.blank_lines))) {
      return at;
    }
  }
  return {};
}

/// Follows the quotes from the first one that can only open, or only close, a value.
std::optional<std::size_t> last_unquoted_start(const LayoutSpec& spec, std::string_view window, bool wary) {
  const char quote = *spec.quote;
  const auto separates = [&](std::size_t at) { return is_line_end(window[at]) || may_delimit(spec, window[at]); };
  const auto plain = [&](std::size_t at) { return !separates(at) && window[at] != quote && window[at] != spec.escape; };
  bool known = false;
  bool inside = false;
  std::size_t outside_from = 0;
  std::optional<std::size_t> best;
  for (std::size_t at = 0; (at = window.find(quote, at + 1)) < window.size() - 1;) {
    if (separates(at - 1) && (plain(at + 1) || (known && !inside))) {
      if (const auto start = inside ? std::nullopt : last_start(spec, window, outside_from, at + 1)) best = start;
      known = inside = true;
    } else if (inside && window[at + 1] == quote && !spec.escape) {
      ++at;
    } else if ((inside && window[at - 1] != spec.escape) || (plain(at - 1) && separates(at + 1))) {
      known = true;
      inside = false;
      outside_from = at;
    }
  }
  if (inside || (wary && !known)) return best;
  const auto start = last_start(spec, window, outside_from, window.size());
  return start ? start : best;
}

}  // namespace

bool starts_record(const LayoutSpec& spec, std::string_view text) {
  if (spec.comment && text.starts_with(spec.comment->front())) return false;
  for (const char byte : text) {
    if (is_line_end(byte)) break;
    if (static_cast<std::uint8_t>(byte) > ' ' && !(spec.format == Format::delimited && may_delimit(spec, byte)))
      return true;
  }
  return false;
}

std::optional<std::size_t> guess_boundary(const LayoutSpec& spec, std::string_view window, bool wary) {
  if (window.size() < 2) return {};
  if (spec.format == Format::delimited && spec.quote && spec.multiline != false) {
    return last_unquoted_start(spec, window, wary);
  }
  return last_start(spec, window, 0, window.size());
}

}  // namespace rowcall::detail
