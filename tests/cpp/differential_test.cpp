// The engine against the reference parser, and against itself, on seeded random layouts and files.
// ROWCALL_SEEDS says how many seeds to run, and ROWCALL_FIRST_SEED where to start.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <exception>
#include <string>
#include <vector>

#include <rowcall/split.hpp>

#include "reference/engine.hpp"
#include "reference/generator/random.hpp"
#include "reference/generator/sample.hpp"
#include "reference/parser.hpp"
#include "scan/targets.hpp"

namespace rowcall::reference {
namespace {

constexpr std::uint64_t usual_seeds = 1500;
constexpr std::uint64_t mainframe_seeds = 400;
constexpr int most_failures_shown = 5;
constexpr std::size_t most_bytes_shrunk = 20'000;
constexpr std::array via_names{"bytes", "file", "stream", "pushed"};
constexpr std::array features{"one prefix",
                              "list of prefixes",
                              "null prefix",
                              "empty continued line",
                              "comment inside a joined line",
                              "terminator",
                              "set_separator",
                              "set_start",
                              "set_end",
                              "bare set_start",
                              "bare set_end",
                              "line between sets",
                              "stated framing by length",
                              "open framing by length",
                              "framing by length that is not ASCII",
                              "fixed field left out",
                              "delimited field left out",
                              "keyvalue field left out",
                              "fixed stated count",
                              "fixed count from an expression",
                              "fixed rest",
                              "fixed nested group",
                              "fixed group that is not ASCII",
                              "delimited stated count",
                              "delimited count from an expression",
                              "delimited rest",
                              "delimited nested group",
                              "keyvalue repeated key",
                              "rows of many sizes",
                              "start after a group",
                              "steered by an earlier record",
                              "record chosen by an earlier one",
                              "record that a when passes on",
                              "chain of choices",
                              "circle of choices",
                              "where of a group",
                              "total over a group",
                              "_index",
                              "field of an owner"};

std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* const text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  return text != nullptr ? std::stoull(text) : usual;
}

Options with_random_blocks(Random& random, const Sample& sample) {
  Options options = sample.options;
  options.threads = random.between(1, 4);
  const std::size_t least = 1 + sample.bytes.size() / 2000;  // So that a large file does not take long.
  options.block_bytes = random.percent(10) ? 0 : least + random.below(random.pick({1U, 8U, 70U, 600U, 9000U}));
  return options;
}

std::string disagreement_when_compressed(const Layout& layout, const Sample& sample, const Outcome& usual,
                                         Random& random) {
  const Wrapping wrapping = random.pick({Wrapping::gzip, Wrapping::zstd});
  const std::string bytes = wrapped(sample.bytes, wrapping, random.below(1000));
  const Via via = random.pick({Via::bytes, Via::file, Via::stream, Via::pushed});
  const Options options = with_random_blocks(random, sample);
  const Outcome other = read_with_engine(layout, bytes, options, via, random.below(1000));
  std::string found = difference(usual, other, Wording::compared);
  if (found.empty()) return found;
  return fmt::format("from {} {}, blocks of {}:\n{}", wrapping == Wrapping::gzip ? "gzip" : "zstd",
                     via_names[static_cast<std::size_t>(via)], options.block_bytes, found);
}

std::string disagreement_when_split(const Layout& layout, const Sample& sample, const Outcome& usual, Random& random) {
  const std::string bytes = random.percent(10) ? wrapped(sample.bytes, Wrapping::zstd, 0) : sample.bytes;
  const std::size_t split_bytes = 1 + bytes.size() / random.between(2, random.pick({4U, 20U, 100U}));
  const Split parts = split(layout, Bytes{bytes}, split_bytes, with_random_blocks(random, sample));
  Outcome joined;
  std::vector<std::string> receipts;
  for (const Range& range : parts.ranges) {
    const Outcome part = read_with_engine(layout, bytes, {.threads = random.pick({1U, 1U, 3U}), .range = range});
    joined.records.insert(joined.records.end(), part.records.begin(), part.records.end());
    joined.messages.insert(joined.messages.end(), part.messages.begin(), part.messages.end());
    joined.tables = part.tables;
    receipts.push_back(part.report.receipt);
  }
  joined.report = join_reports(receipts);
  std::string found = difference(usual, joined, Wording::compared);
  if (found.empty() && joined.report != parts.report) found = "the split's own report differs";
  return found.empty() ? found : fmt::format("in {} ranges of {}:\n{}", parts.ranges.size(), split_bytes, found);
}

std::string disagreement_with_itself(const Layout& layout, const Sample& sample, const Outcome& usual, Random& random) {
  std::string found;
  scan::for_each_target([&](std::string_view target) {
    for (const Via via : {Via::bytes, random.pick({Via::file, Via::stream, Via::pushed})}) {
      if (!found.empty()) return;
      const Options options = with_random_blocks(random, sample);
      const Outcome other = read_with_engine(layout, sample.bytes, options, via, random.below(1000));
      found = difference(usual, other, Wording::compared);
      if (found.empty()) continue;
      found = fmt::format("with {}, {} threads, blocks of {}, from {}:\n{}", target, options.threads,
                          options.block_bytes, via_names[static_cast<std::size_t>(via)], found);
    }
  });
  if (found.empty()) found = disagreement_when_compressed(layout, sample, usual, random);
  if (found.empty()) found = disagreement_when_split(layout, sample, usual, random);
  if (!found.empty()) return found;
  Outcome checked = usual;
  checked.report = check_with_engine(layout, sample.bytes, with_random_blocks(random, sample));
  found = difference(usual, checked, Wording::compared);
  return found.empty() ? found : "when only the report is wanted:\n" + found;
}

/// Empty if all is well.
std::string disagreement(const Sample& sample, std::uint64_t seed) try {
  const Layout layout = Layout::from_json(sample.layout);
  const Outcome usual = read_with_engine(layout, sample.bytes, sample.options);
  const std::string found = difference(parse(layout, sample.bytes, sample.options), usual, Wording::ignored);
  if (!found.empty()) return "against the reference:\n" + found;
  Random random{seed};
  return disagreement_with_itself(layout, sample, usual, random);
} catch (const std::exception& error) {
  return fmt::format("thrown: {}", error.what());
}

/// Drops runs of lines, for as long as the same kind of disagreement remains.
Sample shrunk(Sample sample, std::uint64_t seed) {
  const std::string kind = disagreement(sample, seed).substr(0, 4);
  for (std::size_t step = sample.bytes.size(); step > 0 && sample.bytes.size() < most_bytes_shrunk; step /= 2) {
    for (std::size_t begin = 0; begin < sample.bytes.size();) {
      const std::size_t end =
          std::min(sample.bytes.find_first_of("\r\n", begin + step - 1), sample.bytes.size() - 1) + 1;
      Sample smaller = sample;
      smaller.bytes.erase(begin, end - begin);
      if (disagreement(smaller, seed).starts_with(kind)) {
        sample = smaller;
      } else {
        begin = end;
      }
    }
  }
  return sample;
}

std::string escaped(std::string_view bytes) {
  std::string text;
  for (const char c : bytes.substr(0, most_bytes_shrunk)) {
    const bool plain = c >= ' ' && c <= '~' && c != '\\';
    text += plain ? std::string{c} : c == '\n' ? "\\n\n" : fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
  }
  return text;
}

void compare(Sample (*make)(std::uint64_t), std::uint64_t seeds) {
  const std::uint64_t first = setting("ROWCALL_FIRST_SEED", 0);
  const std::uint64_t end = first + setting("ROWCALL_SEEDS", seeds);
  int failures = 0;
  for (std::uint64_t seed = first; seed < end && failures < most_failures_shown; ++seed) {
    INFO("seed ", seed);
    if (disagreement(make(seed), seed).empty()) continue;
    ++failures;
    const Sample sample = shrunk(make(seed), seed);
    FAIL_CHECK(fmt::format("{}\nlayout: {}\nname: {}, encoding: {}\ninput:\n{}", disagreement(sample, seed),
                           sample.layout, *sample.options.name, sample.options.encoding.value_or("the layout's"),
                           escaped(sample.bytes)));
  }
  CHECK(failures == 0);
}

TEST_CASE("differential: the engine agrees with the reference parser and with itself") {
  compare(generate, usual_seeds);
}

TEST_CASE("differential: so it does on mainframe data") { compare(generate_mainframe, mainframe_seeds); }

TEST_CASE("differential: the mainframe seeds reach each feature in good files and in damaged ones") {
  Features in_good_files;
  Features in_damaged_files;
  std::size_t stopped = 0;
  for (std::uint64_t seed = 0; seed < mainframe_seeds; ++seed) {
    const Sample sample = generate_mainframe(seed);
    const Report report = check_with_engine(Layout::from_json(sample.layout), sample.bytes, sample.options);
    if (report.ok)
      (report.rejected == 0 ? in_good_files : in_damaged_files).insert(sample.features.begin(), sample.features.end());
    stopped += report.complete ? 0 : 1;
  }
  for (const std::string feature :
       {"text", "overpunch", "packed", "binary", "float", "packed tag", "counted group", "rest", "lines", "length",
        "rdw", "blocks", "spanned", "IBM273", "utf-8", "CP932"}) {
    CHECK_MESSAGE(in_good_files.contains(feature), feature);
    CHECK_MESSAGE(in_damaged_files.contains(feature), feature);
  }
  CHECK(stopped > 10);
}

TEST_CASE("differential: the usual seeds reach every problem, and every feature in good files and in damaged ones" *
          doctest::skip(setting("ROWCALL_SEEDS", usual_seeds) != usual_seeds)) {
  Features in_good_files;
  Features in_damaged_files;
  std::array<std::uint64_t, code_names.size()> problems{};
  std::uint64_t clean_files = 0;
  std::uint64_t long_clean_files = 0;
  for (std::uint64_t seed = 0; seed < usual_seeds; ++seed) {
    const Sample sample = generate(seed);
    const Outcome outcome = read_with_engine(Layout::from_json(sample.layout), sample.bytes, sample.options);
    for (const Problem& problem : outcome.report.problems) {
      if (problem.level == Level::error || problem.code == Code::cut)
        ++problems[static_cast<std::size_t>(problem.code)];
    }
    const bool all_kept = outcome.report.rejected == 0 && !outcome.records.empty();
    if (outcome.report.ok && all_kept) in_good_files.insert(sample.features.begin(), sample.features.end());
    if (outcome.report.rejected > 0 && sample.damaged)
      in_damaged_files.insert(sample.features.begin(), sample.features.end());
    if (!outcome.report.ok || outcome.report.rejected * 20 > outcome.records.size()) continue;
    ++clean_files;
    if (outcome.records.size() >= 1000) ++long_clean_files;
  }
  for (std::size_t code = 0; code < problems.size(); ++code) CHECK_MESSAGE(problems[code] > 0, code_names[code]);
  for (const std::string feature : features) {
    CHECK_MESSAGE(in_good_files.contains(feature), feature);
    CHECK_MESSAGE(in_damaged_files.contains(feature), feature);
  }
  CHECK(clean_files > usual_seeds / 6);
  CHECK(long_clean_files > 0);
}

}  // namespace
}  // namespace rowcall::reference
