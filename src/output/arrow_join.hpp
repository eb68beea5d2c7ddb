// Copies chunks into longer ones. A consumer pays for each column of each chunk, and a block of a wide file has few
// rows.
#pragma once

#include <memory>

#include "os/memory.hpp"
#include "output/arrow_table.hpp"

namespace rowcall::detail {

/// The same rows in long chunks, in memory of their own.
ArrowTable copy_joined(const ArrowTable& table, std::shared_ptr<SparePages> spare = {});

/// Are the chunks so short that a consumer spends longer on taking them than `copy_joined` does?
bool is_worth_joining(const ArrowTable& table);

}  // namespace rowcall::detail
