// Where each field of a table's rows stands in the text. This is all that differs between formats after framing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "engine/block.hpp"

namespace rowcall::detail {

/// Starts `table` afresh on these frames, and rejects the rows that are damaged or of the wrong shape.
void open_table(Block& block, Table& table, std::size_t type, Indexes frames, bool silent);

/// A field's text in each row, padding and quotes included. It is empty where a row lacks it.
Span* cut_field(Block& block, Table& table, std::size_t field);

/// As `cut_field`, by a delimited field's place in its row.
Span* cut_place(Block& block, const Table& table, std::uint32_t place);

/// Does the line have the record's pattern? If so, `found` has its captures.
bool match_line(const Block& block, const expr::Pattern& pattern, const Frame& frame, std::span<Span> found);

/// As `cut_field`, by a fixed-width position from 0.
Span* cut_fixed(Block& block, Table& table, std::size_t start, std::size_t width);

// Each format's part of `open_table` and `cut_field`.
void open_fixed(Block& block, Table& table);
void open_delimited(Block& block, Table& table);
Span* cut_delimited(Block& block, const Table& table, std::size_t field);
void open_sets(Block& block, Table& table);

/// Rejects a row whose fields cannot be told apart.
inline void reject_broken(Table& table, std::size_t row, Finding finding) {
  table.broken.push_back(static_cast<std::uint32_t>(row));
  table.reject(row, std::move(finding));
}

}  // namespace rowcall::detail
