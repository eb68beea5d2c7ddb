// Finds a delimited file's header, and with it the delimiter and the place of each column.
#pragma once

#include <vector>

#include "engine/block.hpp"

namespace rowcall::detail {

/// `block` has the text from the file's start. Sets the setup's `heading` and delimiter, and its layout if the header
/// decides the columns. False if only more text can tell, and not `decide_now`.
bool settle_header(Setup& setup, Block& block, bool decide_now, std::vector<Problem>& problems);

}  // namespace rowcall::detail
