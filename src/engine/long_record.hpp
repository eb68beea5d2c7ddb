// A long record that is pushed in small pieces would be framed again for each of them. This tells which pieces
// cannot end it, so that they are only kept.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "engine/setup.hpp"

namespace rowcall::detail {

class LongRecord {
 public:
  /// A shorter one is quicker to frame again.
  static constexpr std::size_t least_bytes = std::size_t{16} << 10U;

  /// `start` is the text of it so far.
  LongRecord(const Setup& setup, std::string_view start);

  /// False only if the record, and any before it that waits on it, certainly goes on past this next piece.
  bool may_end_in(std::string_view piece);

 private:
  bool may_close_quote(std::string_view text) const;
  bool may_end_set(std::string_view text) const;

  const Setup& setup_;
  bool in_quotes_ = false;
  bool spanned_;           // It is too long for one descriptor word, and may be given a little late.
  std::string last_line_;  // The start of the line that the next piece goes on with.
};

}  // namespace rowcall::detail
