// Formats batches as CSV or JSON Lines on the parsing threads.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include <rowcall/reader.hpp>

#include "output/text_table.hpp"
#include "value/arena.hpp"

namespace rowcall::detail {

struct TextParcel final : Parcel {
  std::vector<std::string_view> lines;  ///< For each table, and last the rejects. Empty for one that is not wanted.
  Arena memory;
};

class TextPacker final : public Packer {
 public:
  /// `wanted` has a flag for each table, and last one for the rejects.
  TextPacker(TextFormat format, std::vector<bool> wanted) : format_(format), wanted_(std::move(wanted)) {}

  void start(std::size_t threads, std::uint64_t source_bytes) override;
  void pack(const Batch& batch, std::unique_ptr<Parcel>& parcel, std::size_t thread) override;

 private:
  TextFormat format_;
  std::vector<bool> wanted_;
  /// For each thread and table. Made at the first rows, when a `from_header` table has its columns.
  std::vector<std::vector<std::optional<TextTable>>> tables_;
};

}  // namespace rowcall::detail
