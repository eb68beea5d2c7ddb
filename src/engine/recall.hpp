// What a record reads of the records above it.
#pragma once

#include <cstddef>

#include "engine/block.hpp"

namespace rowcall::detail {

/// For each row of `table`, the input's field in the latest record of its type. Before the block is linked this
/// rests on a guess: that the records recognised so far are all there are, and that none is rejected.
expr::Operand earlier_field(Block& block, const Table& table, const Input& input);

/// After linking: were those guesses right? If not, they are replaced by what was found, for another try.
bool confirm_recalled(Block& block);

/// A field as later records see it: null if its record was rejected or it could not be read.
Cell remembered_cell(const Table& table, std::size_t field, std::size_t row);

/// Equal to the bit, so that a float that is not a number equals itself.
bool same_cell(const Cell& left, const Cell& right);

}  // namespace rowcall::detail
