#include "input/boundary.hpp"

#include <algorithm>
#include <cstdint>

#include <rowcall/frame/keyvalue.hpp>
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

bool starts_set(const LayoutSpec& spec, std::string_view window, std::size_t at) {
  const std::string_view above = window.substr(0, at);
  if (!spec.set_separator && !spec.set_start && !spec.set_end) return follows_blank_lines(above, spec.blank_lines);
  const SetSyntax syntax{.separator = spec.separator, .set_separator = spec.set_separator.value_or("")};
  if (spec.set_start) {  // Not a guess: the framer ends a set on the strength of it.
    const std::size_t end = window.find_first_of("\r\n", at);
    const std::string_view line = window.substr(at, end - at);
    return end != std::string_view::npos && syntax.has_key(line, *spec.set_start) &&
           (line.find(spec.separator) != std::string_view::npos || !spec.continuation) &&
           !(spec.terminator && line.find(*spec.terminator) <= line.find(spec.separator));
  }
  std::string_view line = above.substr(0, above.find_last_not_of(" \t\r\n") + 1);
  line.remove_prefix(line.find_last_of("\r\n") + 1);
  return spec.set_end ? syntax.has_key(line, *spec.set_end) : syntax.separates_sets(line);
}

bool may_continue(const LayoutSpec& spec, std::string_view text) {
  const std::vector<std::string>& prefixes = spec.continuation->prefixes;
  if (prefixes.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    const std::size_t separator = line.find(spec.separator);
    return separator == std::string_view::npos ||
           (spec.terminator && spec.terminator->find_first_of(spec.separator) != std::string::npos);
  }
  return std::ranges::any_of(
      prefixes, [text](std::string_view prefix) { return text.starts_with(prefix) || prefix.starts_with(text); });
}

/// The last line start in [from, to) at which a record could begin.
std::optional<std::size_t> last_start(const LayoutSpec& spec, std::string_view window, std::size_t from,
                                      std::size_t to) {
  for (std::size_t at = to; at-- > from + 1;) {
    if (starts_line(window, at) && starts_record(spec, window.substr(at)) &&
        (spec.format != Format::keyvalue || starts_set(spec, window, at))) {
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

bool is_blank_line(std::string_view line, std::string_view delimiter) {
  while (chars::skip(line, delimiter) || chars::skip(line, ' ') || chars::skip(line, '\t')) {
  }
  return line.empty();
}

bool starts_record(const LayoutSpec& spec, std::string_view text) {
  if (spec.comment && text.starts_with(spec.comment->front())) return false;
  if (spec.continuation && may_continue(spec, text)) return false;
  for (const char byte : text) {
    if (is_line_end(byte)) break;
    if (spec.terminator && spec.terminator->find(byte) != std::string::npos) continue;
    if (static_cast<std::uint8_t>(byte) > ' ' && !(spec.format == Format::delimited && may_delimit(spec, byte)))
      return true;
  }
  return false;
}

std::optional<std::size_t> guess_boundary(const LayoutSpec& spec, std::string_view window, bool wary) {
  if (window.size() < 2) return {};
  if (spec.format == Format::delimited && spec.quote && spec.multiline != false && !spec.continuation &&
      !spec.terminator) {
    return last_unquoted_start(spec, window, wary);
  }
  return last_start(spec, window, 0, window.size());
}

}  // namespace rowcall::detail
