// The delimited framer: masks find the fields of regular rows, and the row reader takes the others.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <rowcall/frame/buffer.hpp>
#include <rowcall/frame/lines.hpp>
#include <rowcall/frame/row.hpp>
#include <rowcall/frame/scanner.hpp>
#include <rowcall/frame/stripe.hpp>

namespace rowcall {

/// A frame has `count` fields, which end at `ends[first]` and on. One with a quote fault has only the fields
/// before that quote.
struct DelimitedFrames : Frames {
  struct Fault {
    std::uint32_t frame;
    QuoteFault kind;
    std::uint32_t quote;
    std::uint32_t reach;  ///< How far it took to tell.
  };

  Buffer<std::uint32_t> ends;
  std::vector<Fault> faults;
  std::uint32_t delimiter_size = 1;
  // Each is false only if no field needs that work.
  bool quoted = false;
  bool escaped = false;
  bool padded = false;

  /// As it stands between its delimiters; see `unquote`.
  Span field(const Frame& frame, std::uint32_t index) const {
    const std::uint32_t at = frame.first + index;
    return {index == 0 ? frame.begin : ends[at - 1] + delimiter_size, ends[at]};
  }
};

namespace detail {

template <class Scanner>
class DelimitedFramer {
 public:
  DelimitedFramer(std::string_view text, Ending ending, const Dialect& dialect, DelimitedFrames& frames)
      : text_(text), ending_(ending), dialect_(dialect), reader_(text, ending, dialect), frames_(frames) {}

  [[gnu::always_inline]] void run(std::uint32_t single_lines_until) {
    frames_.clear();
    frames_.ends.clear();
    frames_.faults.clear();
    frames_.delimiter_size = static_cast<std::uint32_t>(dialect_.delimiter.size());
    frames_.quoted = frames_.escaped = frames_.padded = false;
    while (frames_.consumed < text_.size()) {
      const bool single_line = frames_.consumed < single_lines_until;
      if (frames_.delimiter_size == 1 && !single_line) frame_regular_rows();
      if (frames_.consumed == text_.size() || !frame_carefully(dialect_.multiline && !single_line)) break;
    }
  }

 private:
  /// Frames rows up to the end of the text, or to one that is not regular.
  [[gnu::always_inline]] void frame_regular_rows() {
    stripe_.start_row();
    first_ = static_cast<std::uint32_t>(frames_.ends.size());
    breaks_.clear();
    next_break_ = 0;
    // Short stripes first: where many rows are irregular, what is scanned past each is lost.
    std::size_t windows = 2;
    for (std::uint32_t at = frames_.consumed;; windows = std::min(2 * windows, stripe_.max_windows)) {
      const bool whole = stripe_.scan(text_, at, windows, dialect_);
      list_ends(at);
      if (!write_rows() || !whole) break;
      at += static_cast<std::uint32_t>(windows * window_bytes);
    }
    frames_.ends.truncate(first_);
    frames_.quoted |= stripe_.any_quote;
    frames_.escaped |= stripe_.any_escape;
    frames_.padded |= stripe_.any_padding;
  }

  /// Adds the field ends and quoted line breaks of the stripe from `start`, and notes which of those ends end rows.
  [[gnu::always_inline]] void list_ends(std::uint32_t start) {
    std::uint32_t* ends = frames_.ends.room_for(stripe_bytes + 8);
    auto end_count = static_cast<std::uint32_t>(frames_.ends.size());
    std::uint32_t* row_ends = row_ends_.data();
    const std::size_t last = stripe_.windows;
    std::uint32_t at = start;
    for (std::size_t index = 1; index <= last; ++index, at += window_bytes) {
      const std::uint64_t separators = stripe_.separators[index];
      row_ends = for_sparse_bits(stripe_.line_ends[index], row_ends, [end_count, separators](std::uint64_t rest) {
        return end_count + count_bits(separators & (rest - 1) & ~rest);
      });
      ends = Scanner::flatten(separators, at, ends);
      end_count += count_bits(separators);
    }
    frames_.ends.keep_until(ends);
    row_end_count_ = static_cast<std::size_t>(row_ends - row_ends_.data());
    if (!stripe_.any_break) return;
    std::uint32_t* breaks = breaks_.room_for(stripe_bytes + 8);
    for (std::uint32_t index = 1; index <= last; ++index) {
      breaks = PortableScanner::flatten(stripe_.breaks[index], start + (index - 1) * window_bytes, breaks);
    }
    breaks_.keep_until(breaks);
  }

  /// Writes the frames of the rows that ended in the stripe. False if one of them needs the row reader.
  [[gnu::always_inline]] bool write_rows() {
    const std::string_view text = text_;
    const std::uint32_t* const ends = frames_.ends.data();
    Frame* out = frames_.list.room_for(row_end_count_);
    std::uint32_t begin = frames_.consumed;
    std::uint32_t line = frames_.lines;
    std::uint32_t first = first_;
    std::uint32_t next_break = peek_break();
    const std::uint32_t* row_end = row_ends_.data();
    const std::uint32_t* const stop = row_end + row_end_count_;
    for (; row_end != stop; ++row_end) {
      const std::uint32_t last = *row_end;
      if (last < first) continue;  // The rest of a longer line end.
      const std::uint32_t end = ends[last];
      const std::uint32_t next = after_line_end(text, end, ending_);
      if (next == 0) [[unlikely]]
        break;
      *out = {begin, end, line, first, last - first + 1};
      if (next_break < end) [[unlikely]] {
        const std::uint32_t inner_lines = count_quoted_breaks(*out);
        if (inner_lines == 0) break;
        line += inner_lines;
        next_break = peek_break();
      }
      ++out;
      ++line;
      first = last + next - end;
      begin = next;
    }
    frames_.list.keep_until(out);
    frames_.consumed = begin;
    frames_.lines = line;
    first_ = first;
    return row_end == stop;
  }

  std::uint32_t peek_break() const { return next_break_ < breaks_.size() ? breaks_[next_break_] : UINT32_MAX; }

  /// 0 if the row is not to be believed.
  [[gnu::noinline]] std::uint32_t count_quoted_breaks(const Frame& row) {
    if (is_comment(text_, row.begin, dialect_.comment)) return 0;
    std::uint32_t count = 0;
    for (std::uint32_t index = 0; peek_break() < row.end; ++index) {
      const Span value = frames_.field(row, index);
      if (peek_break() >= value.end) continue;
      Span breaks{peek_break(), 0};
      for (; peek_break() < value.end; ++next_break_) {
        if (peek_break() < breaks.end) continue;
        breaks.end = after_line_end(text_, peek_break(), ending_);
        ++count;
      }
      if (reader_.is_stray_pair(value, breaks, index)) return 0;
    }
    return count;
  }

  bool has_padding(const Frame& row) const {
    for (std::uint32_t index = 0; index < row.count; ++index) {
      const Span field = frames_.field(row, index);
      if (without_padding(text_.data(), field) != field) return true;
    }
    return false;
  }

  /// False if the text ends before the row does.
  [[gnu::noinline]] bool frame_carefully(bool multiline) {
    const auto first = static_cast<std::uint32_t>(frames_.ends.size());
    const CarefulRow row = reader_.read(frames_.consumed, multiline, frames_.ends);
    if (!row.complete) return false;
    const std::uint32_t next = row.end == text_.size() ? row.end : after_line_end(text_, row.end, ending_);
    if (next == 0) return false;

    const auto count = static_cast<std::uint32_t>(frames_.ends.size()) - first;
    const Frame frame{frames_.consumed, row.end, frames_.lines, first, count};
    if (row.fault != QuoteFault::none) {
      frames_.faults.push_back({static_cast<std::uint32_t>(frames_.list.size()), row.fault, row.quote, row.reach});
    }
    frames_.list.push_back(frame);
    frames_.lines += 1 + row.breaks;
    frames_.consumed = next;
    const std::string_view bytes = frame.span().in(text_.data());
    const bool quoted = dialect_.quote && bytes.find(*dialect_.quote) != std::string_view::npos;
    frames_.quoted |= quoted;
    frames_.escaped |= quoted;
    frames_.padded |= has_padding(frame);

    return true;
  }

  std::string_view text_;
  Ending ending_;
  const Dialect& dialect_;
  RowReader reader_;
  DelimitedFrames& frames_;
  Stripe<Scanner> stripe_;
  std::uint32_t first_ = 0;                               // In `ends`, of the row that is not yet framed.
  std::array<std::uint32_t, stripe_bytes + 8> row_ends_;  // In `ends`, of each line end in the stripe.
  std::size_t row_end_count_ = 0;
  Buffer<std::uint32_t> breaks_;  // The line ends inside quotes.
  std::size_t next_break_ = 0;
};

}  // namespace detail

/// Rows that start before `single_lines_until` hold no line break, so that a title cannot swallow the header.
template <class Scanner = PortableScanner>
[[gnu::always_inline]] inline void frame_delimited(std::string_view text, Ending ending, const Dialect& dialect,
                                                   DelimitedFrames& frames, std::uint32_t single_lines_until = 0) {
  detail::DelimitedFramer<Scanner>(text, ending, dialect, frames).run(single_lines_until);
}

}  // namespace rowcall
