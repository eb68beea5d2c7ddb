// Counts and sums over each batch of a file, and over the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <rowcall/values/wide.hpp>

#include "draft/infer/nesting.hpp"

namespace rowcall::detail::infer {

struct Tally {
  std::uint64_t rows = 0;
  std::vector<Wide> sums{};  ///< Of a record that comes once, its own values.

  Wide sum(std::size_t index) const { return index < sums.size() ? sums[index] : 0; }
};

/// Of one batch, or of the file.
struct Tallies {
  std::vector<Tally> tables{};
  std::uint64_t other_records = 0;  ///< Ignored ones and headers, which `count(*)` takes in.
  std::uint64_t other_lines = 0;    ///< Titles and comments, which `lines()` takes in too.
};

/// Adds so many rows of a table, from the first one given, to the sums.
using AddRows = std::function<void(std::size_t table, const Rows&, std::size_t first, std::size_t count, Tally&)>;

/// Calls `close(tier, tallies)` at the end of each batch, and last for the file.
void tally_file(const Input& input, const Layout& layout, const Nesting& nesting, const AddRows& add,
                const std::function<void(std::size_t, const Tallies&)>& close);

/// Something that a trailer may count.
struct Count {
  std::string rule;
  std::vector<std::size_t> tables;
  bool with_other_records = false;
  bool with_other_lines = false;
  bool is_rare = false;  ///< Few formats count so.

  Wide in(const Tallies& tallies) const;
};

/// The likeliest first.
std::vector<Count> counts_of(const Nesting& nesting, std::size_t tier, const std::vector<TableSchema>& tables);

/// What is inside a tier, less the headers and trailers of its batches.
std::vector<std::size_t> details_of(const Nesting& nesting, std::size_t tier);

}  // namespace rowcall::detail::infer
