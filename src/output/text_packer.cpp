#include "output/text_packer.hpp"

#include "output/reject_table.hpp"

namespace rowcall::detail {

void TextPacker::start(std::size_t threads, std::uint64_t /*source_bytes*/) {
  tables_.assign(threads, std::vector<std::optional<TextTable>>(wanted_.size()));
}

void TextPacker::pack(const Batch& batch, std::unique_ptr<Parcel>& parcel, std::size_t thread) {
  if (!parcel) parcel = std::make_unique<TextParcel>();
  auto& text = static_cast<TextParcel&>(*parcel);
  text.memory.reset();
  text.lines.assign(wanted_.size(), {});
  const auto format = [&](std::size_t place, const Rows& rows) {
    std::optional<TextTable>& table = tables_[thread][place];
    if (!table) table.emplace(*rows.schema, format_);
    text.lines[place] = table->lines(rows, text.memory);
  };
  for (std::size_t table = 0; table < batch.tables.size(); ++table) {
    if (wanted_[table] && batch.tables[table].size != 0) format(table, batch.tables[table]);
  }
  if (wanted_.back() && !batch.rejects.empty()) {
    format(wanted_.size() - 1, {&rejects_schema(), batch.rejects.size(), reject_columns(batch.rejects, text.memory)});
  }
}

}  // namespace rowcall::detail
