#include "engine.hpp"

#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include <rowcall/reader.hpp>

#include "generator/random.hpp"
#include "value/cells.hpp"
#include "value/text.hpp"

namespace rowcall::reference {
namespace {

void add_row(const Rows& rows, std::size_t row, Outcome& outcome) {
  if (row >= rows.size) throw std::logic_error("Batch::order lists more rows than the batch has");
  std::vector<Value> values;
  for (std::size_t i = 0; i < rows.columns.size(); ++i) {
    const Column& column = rows.columns[i];
    const ColumnSchema& schema = rows.schema->columns.at(i);
    const bool allowed = !failed(column.states[row]) && (schema.nullable || !column.is_null(row));
    if (!allowed || column.type != schema.type) throw std::logic_error(schema.name + " does not fit its schema");
    const auto* const text = std::get_if<std::string>(&values.emplace_back(detail::cell_at(column, row).value));
    if (text != nullptr && !detail::is_utf8(*text)) throw std::logic_error(schema.name + " is not UTF-8");
  }
  outcome.records.push_back(describe_row(rows.schema->name, values));
}

void add_batch(const Batch& batch, Outcome& outcome) {
  std::vector<std::size_t> rows_taken(batch.tables.size());
  std::size_t rejects_taken = 0;
  for (const auto [table, size] : batch.order) {
    for (std::size_t i = 0; i < size; ++i) {
      if (table != Stretch::rejects) {
        add_row(batch.tables[table], rows_taken[table]++, outcome);
      } else if (rejects_taken++ < batch.rejects.size()) {
        outcome.records.push_back(describe_reject(batch.rejects[rejects_taken - 1]));
        outcome.messages.emplace_back(batch.rejects[rejects_taken - 1].message);
      }
    }
  }
  if (rejects_taken != batch.rejects.size() || !std::ranges::equal(rows_taken, batch.tables, {}, {}, &Rows::size)) {
    throw std::logic_error("Batch::order does not list what the batch has");
  }
}

struct TemporaryFile {
  std::filesystem::path path = std::filesystem::temp_directory_path() / ("rowcall-sample-" + std::to_string(getpid()));

  explicit TemporaryFile(std::string_view bytes) { std::ofstream{path, std::ios::binary} << bytes; }
  TemporaryFile(const TemporaryFile&) = delete;
  ~TemporaryFile() { std::filesystem::remove(path); }
};

/// With any packer, the engine lays text end to end.
struct IdlePacker : Packer {
  void start(std::size_t /*threads*/, std::uint64_t /*source_bytes*/) override {}
  void pack(const Batch& /*batch*/, std::unique_ptr<Parcel>& /*parcel*/, std::size_t /*thread*/) override {}
};

std::string gzip_member(std::string bytes) {
  constexpr int gzip_window = 16 + 10;
  z_stream stream{};
  deflateInit2(&stream, 1, Z_DEFLATED, gzip_window, 4, Z_DEFAULT_STRATEGY);
  std::string member(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(member.data());
  stream.avail_out = static_cast<uInt>(member.size());
  deflate(&stream, Z_FINISH);
  member.resize(stream.total_out);
  deflateEnd(&stream);
  return member;
}

std::string zstd_frame(std::string_view bytes) {
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), 1));
  return frame;
}

}  // namespace

std::string wrapped(std::string_view bytes, Wrapping wrapping, std::uint64_t seed) {
  Random random{seed};
  std::string all;
  do {
    const std::string_view part = bytes.substr(0, random.percent(50) ? bytes.size() : random.below(bytes.size() + 1));
    all += wrapping == Wrapping::gzip ? gzip_member(std::string{part}) : zstd_frame(part);
    bytes.remove_prefix(part.size());
  } while (!bytes.empty() || random.percent(10));
  return all;
}

Outcome read_with_engine(const Layout& layout, std::string_view bytes, const Options& options, Via via,
                         std::uint64_t seed) {
  Random random{seed};
  const std::size_t longest_piece = random.pick({1U, 7U, 100U, 5000U}) + bytes.size() / 500;
  const auto next_piece = [&](std::size_t most) {
    const std::string_view piece = bytes.substr(0, random.between(1, std::min(most, longest_piece)));
    bytes.remove_prefix(piece.size());
    return piece;
  };
  std::optional<TemporaryFile> file;
  Source source = Bytes{bytes};
  if (via == Via::file) source = file.emplace(bytes).path;
  if (via == Via::stream) source = [&](char* buffer, std::size_t size) { return next_piece(size).copy(buffer, size); };
  if (via == Via::pushed) source = Pushed{};

  Outcome outcome;
  IdlePacker packer;
  Reader reader{layout, source, options, {.order = true, .packer = seed % 2 == 1 ? &packer : nullptr}};
  const auto drain = [&] {
    while (const Batch* const batch = reader.next()) add_batch(*batch, outcome);
  };
  while (via == Via::pushed && !bytes.empty()) {
    const std::string piece{next_piece(SIZE_MAX)};  // A copy, so that a sanitizer sees any later use.
    reader.push(piece);
    drain();
  }
  if (via == Via::pushed) reader.close();
  drain();
  outcome.tables = reader.tables();
  outcome.report = reader.finish();
  return outcome;
}

Report check_with_engine(const Layout& layout, std::string_view bytes, const Options& options) {
  Reader reader{layout, Bytes{bytes}, options, {.rows = false, .rejects = false}};
  while (reader.next() != nullptr) {
  }
  return reader.finish();
}

}  // namespace rowcall::reference
