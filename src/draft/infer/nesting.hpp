// How the records of a file follow each other: what opens and closes it, and the batches inside.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <rowcall/layout.hpp>

#include "draft/infer/input.hpp"

namespace rowcall::detail::infer {

/// The file, or a kind of batch. Records are given by the index of their table.
struct Tier {
  std::vector<std::size_t> openers;  ///< Each comes once in it. A batch has just one.
  std::vector<std::size_t> closers;
  std::vector<std::size_t> inside;  ///< Between those, at any depth.
};

struct Nesting {
  /// The file first, and each later one inside the one before. None if the order shows nothing.
  std::vector<Tier> tiers;

  /// Sets `structure` and each `parent`. `tables` are those of the layout that it was found with.
  void describe(const std::vector<TableSchema>& tables, LayoutSpec& spec) const;
};

Nesting find_nesting(const Input& input, const Layout& layout);

RecordSpec& record_named(LayoutSpec& spec, const std::string& name);

}  // namespace rowcall::detail::infer
