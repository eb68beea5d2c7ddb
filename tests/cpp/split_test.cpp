// What ranges refuse. That they give what one read does is differential_test.cpp's to show.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rowcall/rowcall.hpp>
#include <rowcall/split.hpp>

#include "reference/engine.hpp"

namespace rowcall {
namespace {

using doctest::Contains;

constexpr std::string_view payments_json = R"json({"format": "delimited", "params": [{"name": "site", "default": "a"}],
  "records": [
    {"name": "batch", "fields": [{"is": "B"}, {"name": "id", "type": "int"}]},
    {"name": "entry", "parent": "batch",
     "fields": [{"is": "E"}, {"name": "amount", "type": "int"}, {"name": "seen", "expr": "now()"}]},
    {"name": "end", "fields": [{"is": "T"}, {"name": "total", "type": "int"}],
     "checks": [{"name": "adds_up", "rule": "total = sum(entry.amount)"}]}]})json";

std::string payments_text(int total) {
  std::string text;
  for (int entry = 0; entry < 200; ++entry) text += entry % 50 == 0 ? fmt::format("B,{}\nE,10\n", entry) : "E,10\n";
  return text + fmt::format("T,{}\n", total);
}

struct Payments {
  Layout layout = Layout::from_json(payments_json);
  std::string text = payments_text(2000);
  Split parts = split(layout, Bytes{text}, 180);

  Report read(const Range& range, Options options = {}) const {
    options.range = range;
    return Parser{layout, options}.parse(text);
  }

  std::vector<std::string> receipts() const {
    std::vector<std::string> all;
    for (const Range& range : parts.ranges) all.push_back(read(range).receipt);
    return all;
  }
};

TEST_CASE_FIXTURE(Payments, "split: ranges cover the source, at about the size asked") {
  REQUIRE(parts.report.ok);
  REQUIRE(parts.ranges.size() == 6);
  std::uint64_t end = 0;
  for (const Range& range : parts.ranges) {
    CHECK(range.begin == std::exchange(end, range.end));
    CHECK(text[range.end - 1] == '\n');
    CHECK(range.end - range.begin < 250);
    const Report report = read(range);
    CHECK(report.bytes == range.end - range.begin);
    CHECK_FALSE((report.ok || report.complete));
  }
  CHECK(end == text.size());
  CHECK(join_reports(receipts()) == parts.report);
}

TEST_CASE_FIXTURE(Payments, "split: a wrong total fails the split and the join") {
  text = payments_text(2001);
  parts = split(layout, Bytes{text}, 180);
  CHECK_FALSE(parts.report.ok);
  CHECK(parts.report.problems.at(0).code == Code::total);
  CHECK(join_reports(receipts()) == parts.report);
}

TEST_CASE_FIXTURE(Payments, "split: a join takes each range once, in order") {
  const std::vector<std::string> all = receipts();
  parts = split(layout, Bytes{text}, 180, {.as_of = DateTime{0}});
  const std::vector<std::string> others = receipts();
  Parser stopped{layout, {.range = parts.ranges[5]}};
  stopped.on("end", [](const Record&) { return Flow::stop; });
  const std::vector<std::pair<std::vector<std::string>, const char*>> cases{
      {{}, "no reports"},
      {{all[0], all[1], all[2], all[3], all[4]}, "range 6 of 6 is missing"},
      {{all[1], all[2], all[3], all[4], all[5]}, "range 1 of 6 is missing"},
      {{all[0], all[2], all[1], all[3], all[4], all[5]}, "range 2 of 6 is missing or out of order"},
      {{all[0], all[1], all[1], all[3], all[4], all[5]}, "range 2 of 6 comes twice"},
      {{all[0], all[1], all[2], all[3], all[4], all[5], all[5]}, "range 6 of 6 comes twice"},
      {{all[0], others[1], all[2], all[3], all[4], all[5]}, "report 2 is of another split"},
      {{others[0], others[1], others[2], others[3], others[4], stopped.parse(text).receipt}, "report 6 is not"},
      {{parts.report.receipt}, "report 1 is not"},
      {{parts.ranges[0].state}, "not a receipt"}};
  for (const auto& refused : cases)
    CHECK_THROWS_WITH_AS((void)join_reports(refused.first), Contains(refused.second), UsageError);
}

TEST_CASE_FIXTURE(Payments, "split: a change to any byte is refused, before a record of its block is given") {
  const std::string planned = text;
  for (std::size_t at = 0; at < planned.size(); at += 7) {
    text = planned;
    text[at] = text[at] == '1' ? '2' : '1';
    Parser parser{layout, {.range = *std::ranges::find_if(parts.ranges, [at](const Range& r) { return at < r.end; })}};
    parser.on("entry", {"amount"}, [](std::optional<std::int64_t> amount) { CHECK(amount == 10); });
    CHECK_THROWS_WITH_AS((void)parser.parse(text), "the input has changed since it was split into ranges", IoError);
  }
  for (const std::string& other : {planned + "\n", planned.substr(1), std::string{}, "X" + planned.substr(1)}) {
    text = other;
    CHECK_THROWS_AS((void)read(parts.ranges[3]), IoError);
  }
}

TEST_CASE_FIXTURE(Payments, "split: a range that is damaged, or of another layout or version, is refused") {
  const Range& sound = parts.ranges[2];
  for (std::size_t at = 0; at < sound.state.size(); ++at) {
    Range range = sound;
    range.state[at] ^= 1;
    CHECK_THROWS_AS((void)read(range), UsageError);
    range.state = sound.state.substr(0, at);
    CHECK_THROWS_AS((void)read(range), UsageError);
  }
  Range range = sound;
  range.state.insert(range.state.find('/'), "9");
  CHECK_THROWS_WITH_AS((void)read(range), Contains("split and read with one version"), UsageError);
  CHECK_THROWS_WITH_AS((void)read({sound.begin, sound.end + 5, sound.state}), Contains("begin and end"), UsageError);
  LayoutSpec spec = layout.spec();
  spec.records[1].fields[1].required = true;
  layout = Layout{spec};
  CHECK_THROWS_WITH_AS((void)read(sound), "the range was split with another layout", UsageError);
}

TEST_CASE_FIXTURE(Payments, "split: a range keeps the options that it was split with") {
  const Options options{.name = "x.txt", .params = {{"site", "b"}}, .levels = {{"adds_up", Level::warn}}};
  text = payments_text(1);
  parts = split(layout, Bytes{text}, 180, options);
  CHECK(parts.report.ok);
  CHECK(join_reports(receipts()) == parts.report);
  CHECK(read(parts.ranges[1], options).name == "x.txt");
  std::vector<DateTime> moments;
  for (const Range& range : parts.ranges) {
    Parser parser{layout, {.range = range}};
    parser.on("entry", {"seen"}, [&](std::optional<DateTime> seen) { moments.push_back(seen.value()); });
    (void)parser.parse(text);
  }
  CHECK(std::ranges::count(moments, moments.at(0)) == 200);
  for (const Options& other : std::vector<Options>{{.name = "y.txt"},
                                                   {.params = {{"site", "c"}}},
                                                   {.encoding = "latin1"},
                                                   {.as_of = DateTime{0}},
                                                   {.levels = {{"adds_up", Level::off}}}}) {
    CHECK_THROWS_WITH_AS((void)read(parts.ranges[1], other), Contains("another value of"), UsageError);
  }
}

TEST_CASE_FIXTURE(Payments, "split: a compressed source is one range, and is not ok by itself either") {
  CHECK(can_split(Bytes{text}));
  text = reference::wrapped(text, reference::Wrapping::gzip, 1);
  CHECK_FALSE(can_split(Bytes{text}));
  parts = split(layout, Bytes{text}, 20);
  REQUIRE(parts.ranges.size() == 1);
  CHECK_FALSE(read(parts.ranges[0]).ok);
  CHECK(join_reports(receipts()).ok);
}

TEST_CASE_FIXTURE(Payments, "split: misuse") {
  CHECK_THROWS_WITH_AS((void)split(layout, Bytes{text}, 0), Contains("split_bytes"), UsageError);
  CHECK_THROWS_WITH_AS((void)split(layout, Pushed{}, 100), Contains("cannot be read twice"), UsageError);
  CHECK_THROWS_AS((void)split(layout, Bytes{text}, 100, {.range = parts.ranges[0]}), UsageError);
  CHECK_THROWS_AS(Parser(layout, {.range = parts.ranges[0]}).feed(text), UsageError);
  const std::string large(max_ranges + 1, 'x');
  CHECK_THROWS_WITH_AS((void)split(layout, Bytes{large}, 1), Contains("at least 2 "), UsageError);
  CHECK(split(layout, Bytes{std::string_view{large}.substr(1)}, 1).ranges.size() == 1);
}

}  // namespace
}  // namespace rowcall
