// What a caller can set for one read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include <rowcall/report.hpp>
#include <rowcall/types.hpp>

namespace rowcall {

/// Part of a source that can be read by itself. `split`, in <rowcall/split.hpp>, makes them.
struct Range {
  std::uint64_t begin = 0;  ///< The offset of its first record, once decompressed.
  std::uint64_t end = 0;
  std::string state{};  ///< All that a read needs, as opaque bytes. They may hold some of the file's values.
};

struct Options {
  /// Threads that parse, the caller's included. 0 is one for each core that the process may use.
  std::size_t threads = 1;
  /// The file's name, for a source that has none or in place of its own.
  std::optional<std::string> name{};
  /// The layout's `params`, as text in each one's type.
  std::map<std::string, std::string> params{};
  /// In place of the layout's `encoding`.
  std::optional<std::string> encoding{};
  /// What `now()` and `today()` give. By default, the start of the read in UTC.
  std::optional<DateTime> as_of{};
  /// In place of the levels of named checks.
  std::map<std::string, Level> levels{};
  /// How much of the source a thread takes at a time; 0 lets rowcall choose. It never changes a result.
  std::size_t block_bytes = 0;
  /// Read only this range, with the name, params, encoding, `as_of` and levels that the source was split with.
  std::optional<Range> range{};
};

}  // namespace rowcall
