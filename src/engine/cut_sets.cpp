// A table of key=value sets keeps each field's column in `matrix`.
#include <fmt/format.h>

#include "engine/cutting.hpp"
#include "value/text.hpp"

namespace rowcall::detail {

void open_sets(Block& block, Table& table) {
  const std::vector<std::uint32_t>& field_of_key = block.setup.keys.fields[table.type];
  const std::vector<Field>& fields = table.record->fields;
  const std::size_t rows = table.size();
  // A value starts after its separator, so a span from 0 is one that was not given.
  Span* const matrix = table.matrix = block.arena.filled(fields.size() * rows, Span{});
  if (field_of_key.empty()) return;
  const Frame* const frames = block.frames().data();
  const std::uint32_t* const key_ids = block.key_ids;
  Span unclaimed;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint32_t set = table.frames[row];
    for (std::uint32_t line = set + 1, last = set + frames[set].count; line <= last; ++line) {
      const std::uint32_t field = field_of_key[key_ids[line]];
      unclaimed = {};
      Span* const cell = field == KeyIndex::no_field ? &unclaimed : matrix + field * rows + row;
      if (cell->begin == 0 || fields[field].duplicates == Duplicates::last) [[likely]] {
        *cell = SetFrames::value(frames[line]);
      } else if (fields[field].duplicates == Duplicates::reject && !table.silent) {
        const Span key = SetFrames::key(block.text.data(), frames[line]);
        reject_broken(table, row,
                      {.code = Code::duplicate_key,
                       .message = fmt::format(
                           R"(the key {} comes twice in one set; set "duplicates" to keep the first or the last)",
                           in_quotes(block.text_of(key))),
                       .place = key,
                       .field = fields[field].name});
      }
    }
  }
}

}  // namespace rowcall::detail
