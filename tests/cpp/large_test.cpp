// More than 2^32 bytes and lines. It is slow, so only `./dev test --all` runs it.
#include <doctest/doctest.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <rowcall/rowcall.hpp>

using namespace rowcall;

TEST_CASE("offsets, line numbers and counts pass 32 bits" * doctest::test_suite("large") * doctest::skip()) {
  Parser parser(Layout::from_json(R"json({"format": "fixed", "max_rejects": 1, "records": [
    {"name": "batch", "fields": [{"is": "B"}]},
    {"name": "entry", "parent": "batch", "fields": [{"is": "E"}, {"name": "n", "width": 1, "type": "int"}]},
    {"name": "end", "at": "last", "pattern": "Z {n:int}", "checks": ["n = count(entry)"]}]})json"),
                {.threads = 0});
  std::vector<std::int64_t> parents;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> rejects;
  parser.on("entry", {"_parent_line"}, [&](std::int64_t line) { parents.push_back(line); });
  parser.on_reject([&](const Reject& reject) { rejects.emplace_back(reject.line, reject.offset); });

  const std::string piece(std::size_t{1} << 26U, '\n');
  std::uint64_t blank = 0;
  for (; blank <= UINT32_MAX; blank += piece.size()) parser.feed(piece);
  parser.feed("B\nE1\nEx\nZ 2\n");
  const Report report = parser.finish();

  CHECK(report.ok);
  CHECK(report.lines.blank == blank);
  CHECK(report.bytes == blank + 12);
  CHECK(parents == std::vector{static_cast<std::int64_t>(blank + 1)});
  CHECK(rejects == std::vector{std::pair{blank + 3, blank + 5}});
  CHECK(report.problems.at(0).line == blank + 3);
}
