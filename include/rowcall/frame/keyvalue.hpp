// The key=value framer: it splits lines into pairs and gathers them into sets.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <rowcall/frame/buffer.hpp>
#include <rowcall/frame/lines.hpp>
#include <rowcall/frame/scanner.hpp>

namespace rowcall {

struct SetSyntax {
  std::string separator = "=";
  std::size_t blank_lines = 1;  ///< So many in a row end a set.
  std::string comment{};
  /// Is this line a record by itself, which ends the set above it? Optional.
  std::function<bool(std::string_view line)> stands_alone{};
};

enum class Role : std::uint8_t { set, pair, no_separator, blank, comment, alone };

/// A frame for each line, and one before each set, whose `count` says how many of the frames after it are its lines.
struct SetFrames : Frames {
  Buffer<Role> roles;  ///< Of each frame.
  /// The size so far of the set that was not consumed.
  std::uint32_t open_set_bytes = 0;
  Frames plain_lines;  ///< Room to work in.

  /// Of a pair, not trimmed.
  static Span key(const Frame& pair) { return {pair.begin, pair.count}; }
  static Span value(const Frame& pair) { return {pair.first, pair.end}; }
};

namespace detail {

/// Notes in a pair's frame where its key ends and its value starts.
[[gnu::noinline]] inline Role split_carefully(std::string_view text, const SetSyntax& syntax, Frame& line) {
  const std::string_view bytes = line.span().in(text.data());
  if (chars::trim_blanks(bytes).empty()) return Role::blank;
  if (!syntax.comment.empty() && bytes.starts_with(syntax.comment)) return Role::comment;
  if (syntax.stands_alone && syntax.stands_alone(bytes)) return Role::alone;
  const std::size_t at = bytes.find(syntax.separator);
  if (at == std::string_view::npos) return Role::no_separator;
  line.count = line.begin + static_cast<std::uint32_t>(at);
  line.first = line.count + static_cast<std::uint32_t>(syntax.separator.size());
  return Role::pair;
}

}  // namespace detail

template <class Scanner = PortableScanner>
[[gnu::always_inline]] inline void frame_sets(std::string_view text, Ending ending, const SetSyntax& syntax,
                                              SetFrames& frames) {
  Frames& lines = frames.plain_lines;
  frame_lines<Scanner>(text, ending, lines);
  frames.clear();
  frames.roles.clear();
  Frame* out = frames.list.room_for(2 * lines.list.size());
  Role* role = frames.roles.room_for(2 * lines.list.size());
  Frame* set = nullptr;
  std::size_t blanks = 0;
  const auto take_into = [](Frame& open, const Frame* line) {
    open.end = line->end;
    open.count = static_cast<std::uint32_t>(line - &open);
  };
  const char separator = syntax.separator[0];
  const char comment = syntax.comment.empty() ? '\n' : syntax.comment[0];
  const bool simple = syntax.separator.size() == 1 && !detail::chars::is_blank(separator) && !syntax.stands_alone;
  const std::uint32_t reach = simple ? window_bytes : 0;
  for (const Frame* plain = lines.list.begin(); plain != lines.list.end(); ++plain) {
    // Most lines are one more pair of an open set.
    for (; set != nullptr && blanks == 0 && plain != lines.list.end(); ++plain) {
      const char* const bytes = text.data() + plain->begin;
      const std::uint32_t at = detail::first_bit(Scanner{bytes}.equal(separator));
      if (at >= std::min(reach, plain->span().size()) || *bytes == comment) break;
      *out++ = {plain->begin, plain->end, plain->line, plain->begin + at + 1, plain->begin + at};
      *role++ = Role::pair;
    }
    if (set != nullptr && role[-1] == Role::pair) take_into(*set, out - 1);
    if (plain == lines.list.end()) break;

    Frame line = *plain;
    const Role found = line.begin == line.end ? Role::blank : detail::split_carefully(text, syntax, line);
    const bool in_set = found == Role::pair || found == Role::no_separator;
    if (in_set && set == nullptr) {
      set = out++;
      *set = *plain;
      *role++ = Role::set;
    }
    *out++ = line;
    *role++ = found;
    if (in_set) {
      take_into(*set, out - 1);
      blanks = 0;
    } else if (found == Role::alone || (found == Role::blank && ++blanks >= syntax.blank_lines)) {
      set = nullptr;
    }
  }

  const bool open = set != nullptr && ending != Ending::file;
  frames.consumed = open ? set->begin : lines.consumed;
  frames.lines = open ? set->line : lines.lines;
  frames.open_set_bytes = open ? set->span().size() : 0;

  frames.list.keep_until(open ? set : out);
  frames.roles.truncate(frames.list.size());
}

}  // namespace rowcall
