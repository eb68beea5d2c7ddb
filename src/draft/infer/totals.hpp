// The fields of headers and trailers that equal a count or a sum, in every batch of the file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "draft/infer/nesting.hpp"
#include "draft/infer/types.hpp"

namespace rowcall::detail::infer {

struct Total {
  ColumnName field;
  std::string rule;
  std::optional<ColumnName> term;  ///< What it sums.
};

/// `layout` reads as a number each field that could be one.
std::vector<Total> find_totals(const Input& input, const Layout& layout, const Nesting& nesting,
                               const Profiles& profiles);

}  // namespace rowcall::detail::infer
