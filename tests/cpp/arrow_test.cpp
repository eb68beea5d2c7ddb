#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include <rowcall/errors.hpp>

#include "output/arrow_chunk.hpp"
#include "output/arrow_export.hpp"
#include "output/arrow_store.hpp"
#include "value/arena.hpp"

using namespace rowcall;
using namespace rowcall::detail;

namespace {

constexpr std::byte stale{0xEE};
constexpr std::array all_types{Type::text,    Type::integer, Type::decimal, Type::floating,
                               Type::boolean, Type::date,    Type::time,    Type::datetime};

/// A column of each type. Valid cells are bytes of 1, or the text "ab"; all other memory is stale.
struct Sample {
  std::vector<State> states;
  std::string text = "ab" + std::string(64, static_cast<char>(stale));
  Arena arena;
  std::vector<Column> columns;

  Sample(std::size_t rows, bool with_nulls) : states(rows, State::valid) {
    for (std::size_t row = 0; with_nulls && row < rows; row += 3) states[row] = State::null;
    for (const Type type : all_types) columns.push_back({{type}, rows, states.data(), cells(type), text.data()});
  }

  const void* cells(Type type) {
    const std::size_t width = type == Type::decimal ? 16 : type == Type::date ? 4 : type == Type::boolean ? 1 : 8;
    auto* const bytes = arena.filled(states.size() * width, stale);
    for (std::size_t row = 0; row < states.size(); ++row) {
      const bool valid = states[row] == State::valid;
      const Span span{0, valid ? 2U : 0U};
      if (valid) std::memset(bytes + row * width, 1, width);
      if (type == Type::text) std::memcpy(bytes + row * width, &span, width);
    }
    return bytes;
  }
};

std::shared_ptr<ArrowTable> sample_table(std::size_t chunks) {
  auto schema = std::make_shared<TableSchema>();
  for (const Type type : all_types) schema->columns.push_back({std::string{name_of(type)}, {type}});
  const Sample sample{5, true};
  const auto store = std::make_shared<ChunkStore>(0, nullptr);
  auto table = std::make_shared<ArrowTable>(ArrowTable{schema, store, {}});
  ChunkWriter writer;
  while (table->chunks.size() < chunks) {
    table->chunks.push_back(writer.write(store->allocate(writer.measure(sample.columns, 5)), false));
  }
  return table;
}

void check_cells(const ArrowChunk& chunk, const Sample& sample) {
  for (std::size_t row = 0; row < chunk.rows; ++row) {
    const bool valid = sample.states[row] == State::valid;
    const std::int64_t word = valid ? 0x0101010101010101 : 0;
    REQUIRE(chunk.columns[0].is_null(row) != valid);
    REQUIRE(std::string{chunk.columns[0].text(row)} == (valid ? "ab" : ""));
    REQUIRE(chunk.columns[1].value<std::int64_t>(row) == word);
    REQUIRE(chunk.columns[2].value<Int128>(row).high == word);
    REQUIRE(chunk.columns[4].boolean(row) == valid);
    REQUIRE(chunk.columns[5].value<std::int32_t>(row) == static_cast<std::int32_t>(word));
  }
}

}  // namespace

TEST_CASE("a chunk is aligned, stays within what was measured, and shows no stale byte") {
  ChunkWriter writer;
  for (const std::size_t rows : {1U, 7U, 8U, 63U, 64U, 65U, 511U, 512U, 1000U}) {
    for (const bool with_nulls : {false, true}) {
      CAPTURE(rows);
      const Sample sample{rows, with_nulls};
      const std::size_t bytes = writer.measure(sample.columns, rows);
      std::vector<std::byte> memory(1 + bytes + 128, stale);
      const ArrowChunk chunk = writer.write(memory.data() + 1, false);
      check_cells(chunk, sample);
      for (const ArrowColumn& column : std::span{chunk.columns, all_types.size()}) {
        CHECK((column.buffers[0] != nullptr) == with_nulls);
        CHECK(column.nulls == (with_nulls ? (rows + 2) / 3 : 0));
        for (const void* buffer : column.buffers) CHECK(reinterpret_cast<std::uintptr_t>(buffer) % 16 == 0);
      }
      // From the first column's text on: its offsets may hold any byte.
      const auto* const first = static_cast<const std::byte*>(chunk.columns[0].buffers[2]);
      const auto* const last = static_cast<const std::byte*>(chunk.columns[7].buffers[1]) + (rows * 8 + 15) / 16 * 16;
      CHECK(std::count(first, last, stale) == 0);
      CHECK(std::count(memory.end() - 128, memory.end(), stale) == 128);
    }
  }
}

TEST_CASE("text that Arrow's offsets cannot span is refused") {
  const std::array states{State::valid, State::valid};
  std::array spans{Span{0, 1U << 30U}, Span{0, (1U << 30U) - 1}};
  const std::array columns{Column{{Type::text}, 2, states.data(), spans.data()}};
  CHECK(ChunkWriter{}.measure(columns, 2) > std::size_t{1} << 31U);
  ++spans[1].end;
  CHECK_THROWS_AS(ChunkWriter{}.measure(columns, 2), Error);
}

TEST_CASE("a store's pieces do not overlap, on the heap, in a slab, or larger than one") {
  ChunkStore store{0, nullptr};
  const std::vector<std::size_t> sizes{100, 500'000, 600'000, 9'000'000, 9'000'000, 40'000'000, 1};
  std::vector<std::span<std::byte>> pieces;
  for (const std::size_t size : sizes) {
    const auto piece = pieces.emplace_back(store.allocate(size), size);
    std::memset(piece.data(), static_cast<int>(pieces.size()), size);
  }
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    CHECK(static_cast<std::size_t>(pieces[i].front()) == i + 1);
    CHECK(static_cast<std::size_t>(pieces[i].back()) == i + 1);
  }
}

TEST_CASE("a column moved out of an array outlives the array, the stream and the table") {
  auto table = sample_table(2);
  const std::weak_ptr<const void> memory = table->memory;
  ArrowArrayStream stream{};
  export_stream(std::move(table), stream);
  ArrowArray array{};
  REQUIRE(stream.get_next(&stream, &array) == 0);
  ArrowArray text = *array.children[0];
  array.children[0]->release = nullptr;
  array.release(&array);
  stream.release(&stream);
  CHECK((array.release == nullptr && stream.release == nullptr));

  REQUIRE_FALSE(memory.expired());
  CHECK(std::string(static_cast<const char*>(text.buffers[2]), 6) == "ababab");
  text.release(&text);
  CHECK(memory.expired());
}

TEST_CASE("each stream gives every chunk, and then a released array") {
  const auto table = sample_table(3);
  for (int pass = 0; pass < 2; ++pass) {
    ArrowArrayStream stream{};
    export_stream(table, stream);
    std::int64_t rows = 0;
    for (ArrowArray array{}; stream.get_next(&stream, &array) == 0 && array.release != nullptr; array.release(&array)) {
      rows += array.length;
    }
    CHECK(rows == 15);
    stream.release(&stream);
  }
}

TEST_CASE("a stream reports a name that Arrow would cut short") {
  const auto schema = std::make_shared<TableSchema>(TableSchema{"r", {{std::string{"a\0b", 3}, {}}}});
  ArrowArrayStream stream{};
  export_stream(std::make_shared<ArrowTable>(ArrowTable{schema, nullptr, {}}), stream);
  ArrowSchema out{};
  REQUIRE(stream.get_schema(&stream, &out) != 0);
  CHECK(std::string{stream.get_last_error(&stream)}.find("NUL") != std::string::npos);
  stream.release(&stream);
}
