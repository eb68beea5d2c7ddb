#include <rowcall/split.hpp>

#include <filesystem>
#include <utility>
#include <variant>

#include <rowcall/errors.hpp>

#include "engine/pipeline.hpp"

namespace rowcall {

Split split(const Layout& layout, Source source, std::uint64_t split_bytes, const Options& options,
            const std::function<void(Progress)>& between_blocks) {
  if (options.range) throw UsageError("a range cannot be split again; split the whole source");
  const auto* const path = std::get_if<std::filesystem::path>(&source);
  Options saved{.name = options.name.value_or(path == nullptr ? "" : path->filename().string()),
                .params = options.params,
                .encoding = options.encoding,
                .levels = options.levels};
  detail::Pipeline pipeline{layout, std::move(source), options, {.rows = false, .rejects = false}, split_bytes};
  while (pipeline.next() != nullptr) {
    if (between_blocks) between_blocks(pipeline.progress());
  }
  saved.as_of = pipeline.now();
  Split result{pipeline.finish(), {}};
  result.ranges = pipeline.splitter().take_ranges(layout.spec(), saved, result.report.complete);
  return result;
}

bool can_split(Source source) {
  const LayoutSpec any;
  const detail::Encoding encoding{any.encoding};
  return detail::Chunker{std::move(source), any, encoding}.can_skip();
}

}  // namespace rowcall
