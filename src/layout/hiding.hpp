// Records that no line could ever reach.
#pragma once

#include "layout/plan.hpp"

namespace rowcall::detail {

/// Throws `LayoutError` if one earlier record is sure to take every line that a later one would.
void refuse_hidden_records(const Plan& plan);

}  // namespace rowcall::detail
