#include "output/arrow_views.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include <rowcall/errors.hpp>

namespace rowcall::detail {
namespace {

/// The table's chunks under another schema. `column_at(chunk, i)` gives each column, which may point into `more`.
template <class ColumnAt>
ArrowTable rearranged(const ArrowTable& table, TableSchema schema, std::shared_ptr<const void> more,
                      ColumnAt column_at) {
  struct Memory {
    std::shared_ptr<const void> values, more;
    std::vector<ArrowColumn> columns;
  };
  const std::size_t width = schema.columns.size();
  const auto memory = std::make_shared<Memory>(
      Memory{table.memory, std::move(more), std::vector<ArrowColumn>(width * table.chunks.size())});
  ArrowTable view{std::make_shared<const TableSchema>(std::move(schema)), memory, {}};
  ArrowColumn* next = memory->columns.data();
  for (const ArrowChunk& chunk : table.chunks) {
    view.chunks.push_back({chunk.rows, next});
    for (std::size_t i = 0; i < width; ++i) *next++ = column_at(chunk, i);
  }
  return view;
}

/// A text column's buffers, for a chunk of any length up to `rows`.
struct RepeatedText {
  RepeatedText(std::string_view value, std::size_t rows) {
    if (value.size() * rows > std::size_t{std::numeric_limits<std::int32_t>::max()}) {
      throw Error("one block's rows would hold over 2 GiB of file names, more than an Arrow array holds");
    }
    offsets.resize(rows + 1);
    text.resize(value.size() * rows + 1);  // Never empty, so never null.
    for (std::size_t row = 0; row < rows; ++row) {
      std::ranges::copy(value, text.data() + row * value.size());
      offsets[row + 1] = static_cast<std::int32_t>((row + 1) * value.size());
    }
  }

  std::vector<std::int32_t> offsets;
  std::vector<char> text;
};

}  // namespace

ArrowTable concatenate(std::span<const ArrowTable* const> tables) {
  const auto memories = std::make_shared<std::vector<std::shared_ptr<const void>>>();
  ArrowTable all{tables.front()->schema, memories, {}};
  for (const ArrowTable* table : tables) {
    if (table->schema != all.schema && table->schema->columns != all.schema->columns) {
      throw Error("tables with different columns cannot be joined");
    }
    memories->push_back(table->memory);
    all.chunks.insert(all.chunks.end(), table->chunks.begin(), table->chunks.end());
  }
  return all;
}

ArrowTable pick_columns(const ArrowTable& table, std::span<const PickedColumn> picks) {
  TableSchema schema{table.schema->name, {}, table.schema->from_header};
  for (const auto& [index, name] : picks) schema.columns.emplace_back(table.schema->columns.at(index)).name = name;
  return rearranged(table, std::move(schema), nullptr,
                    [&](const ArrowChunk& chunk, std::size_t i) { return chunk.columns[picks[i].index]; });
}

ArrowTable with_constant(const ArrowTable& table, std::string name, std::string_view text) {
  std::size_t longest = 0;
  for (const ArrowChunk& chunk : table.chunks) longest = std::max(longest, chunk.rows);
  const auto repeated = std::make_shared<const RepeatedText>(text, longest);
  const ArrowColumn constant{{nullptr, repeated->offsets.data(), repeated->text.data()}, 0};
  TableSchema schema = *table.schema;
  const std::size_t last = schema.columns.size();
  schema.columns.push_back({std::move(name), {Type::text}, false});
  return rearranged(table, std::move(schema), repeated,
                    [&](const ArrowChunk& chunk, std::size_t i) { return i == last ? constant : chunk.columns[i]; });
}

}  // namespace rowcall::detail
