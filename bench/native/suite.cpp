// The C++ interface on one thread:  rowcall_bench [--benchmark_...] NAME=FOLDER...
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

#include "allocations.hpp"
#include "input.hpp"

namespace bench {
namespace {

using rowcall::Date;
using rowcall::Decimal;
using Text = std::string_view;

constexpr std::size_t feed_bytes = 4096;

std::string contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(text).str();
}

void count_bytes(benchmark::State& state, const Input& input) {
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(file_size(input.data)));
}

/// What the callbacks do: they use every value, so that the compiler can leave none unread.
struct Tally {
  std::uint64_t rows = 0;
  std::uint64_t sum = 0;
  std::uint64_t halfway_row = 0;  ///< By then, every buffer has been made.
  std::uint64_t allocations_at_halfway = 0;

  static std::uint64_t weight(std::int64_t value) { return static_cast<std::uint64_t>(value); }
  static std::uint64_t weight(Text value) { return value.size(); }
  static std::uint64_t weight(Decimal value) { return value.unscaled.low; }
  static std::uint64_t weight(Date value) { return weight(value.days); }
  template <class T>
  static std::uint64_t weight(const std::optional<T>& value) {
    return value ? weight(*value) : 0;
  }

  template <class... T>
  auto callback() {
    return [this](T... values) {
      sum += (weight(values) + ...);
      if (++rows == halfway_row) allocations_at_halfway = allocations();
    };
  }
};

/// Takes every column of the input's main table.
using Subscribe = void (*)(rowcall::Parser&, Tally&);

void on_sales(rowcall::Parser& parser, Tally& tally) {
  using std::int64_t, std::optional;
  parser.on("row", {"id", "store", "sku", "city", "quantity", "amount", "sold"},
            tally.callback<int64_t, int64_t, Text, optional<Text>, int64_t, optional<Decimal>, Date>());
}

void on_entries(rowcall::Parser& parser, Tally& tally) {
  using std::int64_t, std::optional;
  parser.on("entry", {"code", "routing", "account", "amount", "reference", "payee", "trace"},
            tally.callback<int64_t, int64_t, Text, Decimal, optional<Text>, Text, int64_t>());
}

void callbacks(benchmark::State& state, const Input& input, Subscribe subscribe) {
  Tally tally;
  rowcall::Parser parser{input.layout};
  subscribe(parser, tally);
  for ([[maybe_unused]] auto _ : state) {
    require_ok(parser.parse_file(input.data));
    benchmark::DoNotOptimize(tally.sum);
  }
  count_bytes(state, input);
}

struct SecondHalf {
  double rows;
  double allocations;
};

SecondHalf second_half(const Input& input, Subscribe subscribe, std::size_t block_bytes) {
  Tally tally;
  rowcall::Options options;
  options.block_bytes = block_bytes;
  rowcall::Parser parser{input.layout, options};
  subscribe(parser, tally);
  require_ok(parser.parse_file(input.data));
  tally = {.halfway_row = tally.rows / 2};
  require_ok(parser.parse_file(input.data));
  return {static_cast<double>(tally.rows - tally.halfway_row),
          static_cast<double>(allocations() - tally.allocations_at_halfway)};
}

/// Halving the blocks' size doubles the allocations that blocks make, and leaves those that records make.
void allocation_counts(benchmark::State& state, const Input& input, Subscribe subscribe) {
  constexpr std::size_t block_bytes = std::size_t{128} << 10U;
  const double blocks = static_cast<double>(file_size(input.data)) / 2 / block_bytes;
  for ([[maybe_unused]] auto _ : state) {
    const SecondHalf whole = second_half(input, subscribe, block_bytes);
    const SecondHalf halved = second_half(input, subscribe, block_bytes / 2);
    const double by_blocks = std::clamp(halved.allocations - whole.allocations, 0.0, whole.allocations);
    state.counters["per_block"] = by_blocks / blocks;
    state.counters["per_record"] = (whole.allocations - by_blocks) / whole.rows;
  }
}

void feed(benchmark::State& state, const Input& input, Subscribe subscribe) {
  Tally tally;
  rowcall::Parser parser{input.layout};
  subscribe(parser, tally);
  const std::string bytes = contents(input.data);
  for ([[maybe_unused]] auto _ : state) {
    for (std::size_t at = 0; at < bytes.size(); at += feed_bytes) parser.feed(Text{bytes}.substr(at, feed_bytes));
    require_ok(parser.finish());
    benchmark::DoNotOptimize(tally.sum);
  }
  count_bytes(state, input);
}

void read(benchmark::State& state, const Input& input) {
  for ([[maybe_unused]] auto _ : state) {
    auto result = input.read();
    state.PauseTiming();  // As in the comparison with peers, freeing the tables is not timed.
    result = {};
    state.ResumeTiming();
  }
  count_bytes(state, input);
}

/// The ordered stage cannot be shared out, so its share of the work bounds what more cores can gain.
void stages(benchmark::State& state, const Input& input) {
  for ([[maybe_unused]] auto _ : state) {
    rowcall::detail::ArrowPacker packer{rowcall::detail::ArrowPacker::Lifetime::all_chunks};
    rowcall::Reader reader{input.layout, input.data, {}, {.packer = &packer}};
    while (reader.next() != nullptr) {
    }
    const auto timings = reader.timings();
    require_ok(reader.finish());
    state.counters["ordered_share"] = timings.ordered_seconds / (timings.working_seconds + timings.ordered_seconds);
  }
}

void layout(benchmark::State& state, const Input& input) {
  const std::string json = contents(input.layout_file);
  for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(rowcall::Layout::from_json(json));
}

void add_benchmarks(const std::string& name, const Input& input) {
  const auto add = [&](const std::string& kind, auto function, auto... arguments) {
    const auto run = [=](benchmark::State& state) { function(state, input, arguments...); };
    benchmark::RegisterBenchmark((kind + '/' + name).c_str(), run)
        ->Unit(benchmark::kMicrosecond)
        ->MinTime(0.05)
        ->UseRealTime();
  };
  add("read", read);
  add("stages", stages);
  add("layout", layout);
  if (name == "pipe" || name == "batches") {
    const Subscribe subscribe = name == "pipe" ? on_sales : on_entries;
    add("callbacks", callbacks, subscribe);
    add("allocations", allocation_counts, subscribe);
    add("feed", feed, subscribe);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  for (int index = 1; index < argc; ++index) {
    const std::string argument = argv[index];
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos || argument.starts_with('-')) {
      std::cerr << "expected NAME=FOLDER, found " << argument << '\n';
      return 2;
    }
    bench::add_benchmarks(argument.substr(0, equals), bench::Input{argument.substr(equals + 1)});
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
