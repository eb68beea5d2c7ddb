#include "output/arrow_reader.hpp"

#include <utility>

#include "output/reject_table.hpp"

namespace rowcall::detail {
namespace {

Wants packed_by(Packer& packer, Wants wants = {}) {
  wants.packer = &packer;
  return wants;
}

/// The schema of a table, or past the last one that of the rejects. Only one that a header decided is copied.
std::shared_ptr<const TableSchema> share_schema(const std::shared_ptr<const Layout>& layout, const Reader& reader,
                                                std::size_t table) {
  if (table == layout->tables().size()) return {layout, &rejects_schema()};
  const TableSchema& stated = layout->tables()[table];
  if (stated.from_header) return std::make_shared<const TableSchema>(reader.tables()[table]);
  return {layout, &stated};
}

}  // namespace

ArrowReader::ArrowReader(const Layout& layout, Source source, const Options& options, Wants wants)
    : layout_(std::make_shared<const Layout>(layout)),
      reader_(layout, std::move(source), options, packed_by(packer_, wants)),
      schemas_(layout.tables().size() + 1) {}

ArrowBatch* ArrowReader::next() {
  batch_.tables.clear();
  const Batch* const batch = reader_.next();
  if (batch == nullptr) return nullptr;
  batch_.tables.resize(schemas_.size());
  batch_.order = batch->order;
  const auto pieces = ArrowPacker::pieces_of(*batch);
  for (std::size_t table = 0; table < pieces.size(); ++table) {
    if (pieces[table].chunk.rows == 0) continue;
    if (!schemas_[table]) schemas_[table] = share_schema(layout_, reader_, table);
    batch_.tables[table] = {schemas_[table], std::move(pieces[table].memory), {pieces[table].chunk}};
  }
  return &batch_;
}

ArrowTable ArrowReader::empty_table(std::size_t table) const {
  return {share_schema(layout_, reader_, table), nullptr, {}};
}

ArrowResult read_arrow(const Layout& layout, Source source, const Options& options,
                       const std::function<void(Progress)>& between_blocks, const std::shared_ptr<SparePages>& spare) {
  ArrowPacker packer{ArrowPacker::Lifetime::all_chunks, spare};
  Reader reader{layout, std::move(source), options, packed_by(packer)};
  std::vector<ArrowTable> tables(layout.tables().size() + 1);
  while (const Batch* const batch = reader.next()) {
    const auto pieces = ArrowPacker::pieces_of(*batch);
    for (std::size_t table = 0; table < pieces.size(); ++table) {
      if (pieces[table].chunk.rows != 0) tables[table].chunks.push_back(pieces[table].chunk);
    }
    between_blocks(reader.progress());
  }
  const auto shared_layout = std::make_shared<const Layout>(layout);
  for (std::size_t table = 0; table < tables.size(); ++table) {
    tables[table].schema = share_schema(shared_layout, reader, table);
    if (!tables[table].chunks.empty()) tables[table].memory = packer.memory();
  }
  return {std::move(tables), reader.finish()};
}

}  // namespace rowcall::detail
