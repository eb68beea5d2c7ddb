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

  /// Of a pair. The key is trimmed; the value is not.
  static Span key(const char* text, const Frame& pair) {
    return detail::without_padding(text, {pair.begin, pair.count});
  }
  static Span value(const Frame& pair) { return {pair.first, pair.end}; }
};

namespace detail {

/// Notes in a pair's frame where its key ends and its value starts.
template <class Scanner>
[[gnu::always_inline]] inline Role split_pair(std::string_view text, const SetSyntax& syntax, Frame& line) {
  const std::string_view bytes = line.span().in(text.data());
  if (bytes.empty() || (chars::is_blank(bytes[0]) && without_padding(text.data(), line.span()).size() == 0)) {
    return Role::blank;
  }
  if (!syntax.comment.empty() && bytes.starts_with(syntax.comment)) return Role::comment;
  if (syntax.stands_alone && syntax.stands_alone(bytes)) return Role::alone;
  std::size_t at = first_bit(Scanner{bytes.data()}.equal(syntax.separator[0]));
  if (at == window_bytes || syntax.separator.size() > 1) at = bytes.find(syntax.separator, at);
  if (at >= bytes.size()) return Role::no_separator;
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
  for (const Frame& plain : lines.list) {
    Frame line = plain;
    const Role found = detail::split_pair<Scanner>(text, syntax, line);
    if (found == Role::pair || found == Role::no_separator) {
      if (set == nullptr) {
        set = out++;
        *set = plain;
        *role++ = Role::set;
      }
      set->end = line.end;
      set->count = static_cast<std::uint32_t>(out - set);
      blanks = 0;
    } else if (found == Role::alone || (found == Role::blank && ++blanks >= syntax.blank_lines)) {
      set = nullptr;
    }
    *out++ = line;
    *role++ = found;
  }

  const bool open = set != nullptr && ending != Ending::file;
  frames.consumed = open ? set->begin : lines.consumed;
  frames.lines = open ? set->line : lines.lines;
  frames.open_set_bytes = open ? set->span().size() : 0;
  frames.ascii = lines.ascii;
  frames.list.keep_until(open ? set : out);
  frames.roles.truncate(frames.list.size());
}

}  // namespace rowcall
