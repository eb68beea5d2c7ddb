// A long record that is pushed in small pieces would be framed again for each of them. This tells which pieces
// cannot end it, so that they are only kept. It looks at each byte a fixed number of times.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/block.hpp"

namespace rowcall::detail {

class LongRecord {
 public:
  /// A shorter one is quicker to frame again.
  static constexpr std::size_t least_bytes = std::size_t{4} << 10U;

  /// Of the block's tail; or, if it is not `framed` because the header is still to be found, of all its text.
  LongRecord(Block& block, bool framed);

  /// False only if the record, and any before it that waits on it, certainly goes on past these next bytes.
  bool may_end_in(std::string_view bytes);

 private:
  bool may_end_in_text(std::string_view piece);
  // Each of these looks at `last_line_`, whose whole lines are in `lines_`.
  bool may_end_row();
  bool may_end_joined_line();
  bool may_end_set(std::string_view text, const Frames& lines);
  /// Leaves in `joined_` what `text` gives, and says where in it the line that is still open starts.
  std::uint32_t join(const PaddedText& text);

  const Setup& setup_;
  const bool framed_;
  bool spanned_ = false;  // It is too long for one descriptor word, and may be given a little late.
  bool held_ = false;     // The record before it waits to know whether it is the last.

  std::optional<Decoder> decoder_;
  std::string undecoded_;  // The start of a character.
  PaddedText decoded_;

  std::size_t positions_ = 0;  // So far, where there are no lines.
  PaddedText last_line_;       // The start of the line that the next piece goes on with.
  Frames lines_;
  bool in_quotes_ = false;     // At the start of that line.
  bool line_is_open_ = false;  // The line above it may be continued.
  std::size_t longest_prefix_ = 0;
  std::size_t blank_lines_ = 0;  // In a row, in a set.
  PaddedText unjoined_;          // In a set: the text from the start of the open line.
  PaddedText scratch_;
  Frames scratch_lines_;
  JoinedLines joined_;
};

}  // namespace rowcall::detail
