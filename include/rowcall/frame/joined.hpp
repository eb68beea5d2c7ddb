// Joins continued lines to the line above, and drops the terminators that close lines.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowcall/frame/buffer.hpp>
#include <rowcall/frame/lines.hpp>

namespace rowcall {

struct JoinSyntax {
  std::vector<std::string> prefixes{};
  /// Instead of prefixes: does this whole line continue the one above? Optional.
  std::function<bool(std::string_view line)> continues{};
  /// Can nothing continue this line, which is not blank? Optional.
  std::function<bool(std::string_view line)> is_closed{};
  std::string join{};
  std::string empty{};  ///< A continued line that holds only this adds just the join.
  std::string terminator{};
  std::string comment{};
};

/// The frames lie in `text`, each with a line feed after it. A frame is made of `count` pieces from `first`. A
/// comment inside a joined line comes after it.
struct JoinedLines : Frames {
  /// What one physical line gave.
  struct Piece {
    std::uint32_t at;  ///< In `text`.
    Span source;       ///< From where that text starts, to the end of its line.
  };

  PaddedText text;
  Buffer<Piece> pieces;          ///< With one more for the end of both texts.
  std::uint32_t open_bytes = 0;  ///< The size so far of the line that was not consumed.

  const Piece& piece_at(std::uint32_t at) const { return std::ranges::upper_bound(pieces, at, {}, &Piece::at)[-1]; }

  std::uint32_t source_of(std::uint32_t at) const {
    const Piece& piece = piece_at(at);
    return std::min(piece.source.begin + (at - piece.at), piece.source.end);
  }
};

namespace detail {

class Joiner {
 public:
  Joiner(std::string_view text, const JoinSyntax& syntax, JoinedLines& joined)
      : text_(text), syntax_(syntax), joined_(joined) {}

  void run(const Frames& lines, Ending ending) {
    joined_.clear();
    joined_.pieces.clear();
    joined_.text.keep(0);
    start_ = out_ = joined_.text.room_for(lines.consumed + lines.list.size() * (syntax_.join.size() + 1));
    for (const Frame& line : lines.list) add(line);
    if (ending != Ending::unknown || !may_continue(text_.substr(lines.consumed))) close();

    std::uint32_t consumed = lines.consumed;
    joined_.lines = lines.lines;
    joined_.open_bytes = 0;
    if (open_) {
      joined_.open_bytes = size() - current_.begin;
      joined_.lines = current_.line;
      joined_.pieces.truncate(current_.first);
      consumed = joined_.pieces[current_.first].source.begin;
      out_ = start_ + current_.begin;
    }
    joined_.consumed = size();
    joined_.text.keep(size());
    joined_.pieces.push_back({size(), {consumed, consumed}});
  }

 private:
  std::uint32_t size() const { return static_cast<std::uint32_t>(out_ - start_); }
  void write(std::string_view bytes) { out_ = std::copy(bytes.begin(), bytes.end(), out_); }

  void write_piece(std::string_view bytes, const Frame& line) {
    joined_.pieces.push_back({size(), {static_cast<std::uint32_t>(bytes.data() - text_.data()), line.end}});
    write(bytes);
  }

  void open(std::string_view bytes, const Frame& line) {
    current_ = {size(), 0, line.line, static_cast<std::uint32_t>(joined_.pieces.size()), 0};
    write_piece(bytes, line);
    open_ = true;
  }

  void close() {
    if (!std::exchange(open_, false)) return;
    joined_.list.push_back({current_.begin, size(), current_.line, current_.first,
                            static_cast<std::uint32_t>(joined_.pieces.size()) - current_.first});
    *out_++ = '\n';
    if (comments_.empty()) return;
    for (const Frame& comment : std::exchange(comments_, {})) {
      open(comment.span().in(text_.data()), comment);
      close();
    }
  }

  /// Could the line that starts with `start` continue the open one, or be a comment before one that does?
  bool may_continue(std::string_view start) const {
    const auto fits = [start](std::string_view prefix) {
      return start.starts_with(prefix) || prefix.starts_with(start);
    };
    return syntax_.continues || std::ranges::any_of(syntax_.prefixes, fits) ||
           (!syntax_.comment.empty() && fits(syntax_.comment));
  }

  /// Takes the prefix off a line that continues the one above.
  bool continues(std::string_view& bytes) const {
    if (syntax_.continues) return syntax_.continues(bytes);
    return std::ranges::any_of(syntax_.prefixes, [&bytes](const std::string& prefix) {
      return bytes[0] == prefix[0] && chars::skip(bytes, prefix);
    });
  }

  void add(const Frame& line) {
    std::string_view bytes = line.span().in(text_.data());
    const bool comment = !syntax_.comment.empty() && bytes.starts_with(syntax_.comment);
    if (comment && open_) return comments_.push_back(line);
    if (!comment && !syntax_.terminator.empty()) {
      std::string_view bare = bytes;
      while (!bare.empty() && chars::is_blank(bare.back())) bare.remove_suffix(1);
      if (chars::skip_last(bare, syntax_.terminator)) bytes = bare;
    }
    const bool blank = chars::trim_blanks(bytes).empty();
    const bool closed = comment || blank || (syntax_.is_closed && syntax_.is_closed(bytes));
    if (open_ && !closed && continues(bytes)) {
      write(syntax_.join);
      return write_piece(
          !syntax_.empty.empty() && chars::trim_blanks(bytes) == syntax_.empty ? bytes.substr(0, 0) : bytes, line);
    }
    close();
    open(bytes, line);
    if (closed || (syntax_.prefixes.empty() && !syntax_.continues)) close();
  }

  std::string_view text_;
  const JoinSyntax& syntax_;
  JoinedLines& joined_;
  char* start_ = nullptr;
  char* out_ = nullptr;
  bool open_ = false;
  Frame current_{};              // The line that may yet be continued; `first` is its first piece.
  std::vector<Frame> comments_;  // Those since it began.
};

}  // namespace detail

/// `lines` are those of `text`.
inline void join_lines(std::string_view text, const Frames& lines, Ending ending, const JoinSyntax& syntax,
                       JoinedLines& joined) {
  detail::Joiner(text, syntax, joined).run(lines, ending);
}

}  // namespace rowcall
