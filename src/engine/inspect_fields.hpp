// Tries one record type on one frame, for `inspect`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/block.hpp"
#include "engine/inspect.hpp"

namespace rowcall::detail {

/// Why the frame cannot even be cut as this type, as when it lacks the pattern. Empty if it can.
std::string why_not_cut(const Block& block, std::size_t type, std::uint32_t frame);

/// The first of the type's tests that the frame fails. Empty if there is none.
std::string why_not_taken(Block& block, std::size_t type, std::uint32_t frame);

/// Each field is read as if it were the record's only one, so that one fault hides no other. Spans are in the block.
std::vector<InspectedField> fields_as(Block& block, std::size_t type, std::uint32_t frame);

}  // namespace rowcall::detail
