// A draft of a layout, from the data alone.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include <rowcall/draft/draft.hpp>
#include <rowcall/export.hpp>
#include <rowcall/reader.hpp>

namespace rowcall {

struct InferOptions {
  /// Of a file that is not UTF-8 and has no byte-order mark.
  std::optional<std::string> encoding{};
  /// As in `Options`.
  std::size_t threads = 1;
  /// Called between blocks, on the caller's thread. What it throws passes through.
  std::function<void()> on_block{};
};

/// Reads the source several times, in constant memory; a stream or a pipe is first copied to a temporary file.
/// Throws `IoError`, and `UsageError` if the source is empty, is not text, or is `Pushed`.
ROWCALL_API Draft infer_layout(Source source, const InferOptions& options = {});

}  // namespace rowcall
