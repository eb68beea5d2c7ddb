// Records far longer than the pieces that they are pushed in.
#include <doctest/doctest.h>

#include <cstddef>
#include <string>
#include <string_view>

#include <rowcall/reader.hpp>

#include "engine/long_record.hpp"

using namespace rowcall;

namespace {

struct Pushing {
  std::size_t batches = 0;
  std::size_t rows = 0;  // Before the source is closed.
  std::size_t longest_text = 0;
  Report report;
};

Pushing push_in_pieces(std::string_view layout, std::string_view data, std::size_t piece = 501) {
  Reader reader(Layout::from_json(layout), Pushed{});
  Pushing seen;
  for (std::size_t at = 0; at < data.size(); at += piece) {
    reader.push(data.substr(at, piece));
    while (const Batch* const batch = reader.next()) {
      ++seen.batches;
      const Rows& rows = batch->tables[0];
      seen.rows += rows.size;
      for (std::size_t row = 0; row < rows.size; ++row) {
        seen.longest_text = std::max(seen.longest_text, rows.columns[0].get<std::string_view>(row).size());
      }
    }
  }
  reader.close();
  while (reader.next() != nullptr) {
  }
  seen.report = reader.finish();
  return seen;
}

std::string times(std::string_view text, std::size_t count) {
  std::string all;
  for (std::size_t made = 0; made < count; ++made) all += text;
  return all;
}

constexpr std::string_view fixed =
    R"({"format": "fixed", "max_record_bytes": 3000000, "records": [{"name": "r", "fields": [{"name": "t", "width": "rest"}]}]})";

}  // namespace

TEST_CASE("a long record is parsed a few times, not once for each piece, and comes as soon as it is whole") {
  struct Case {
    std::string_view layout;
    std::string data;
    std::size_t text_size;
  };
  for (const Case& given : {
           Case{fixed, times("abcd", 500'000) + "\n", 2'000'000},
           Case{R"({"format": "delimited", "records": [{"name": "r", "fields": [{"name": "t"}]}]})",
                '"' + times(times("ab\n", 100'000) + "\"\"", 6) + "\"\r\n", 1'800'006},
           Case{R"({"format": "keyvalue", "records": [{"name": "r", "fields": [{"name": "t"}]}]})",
                "t=abc\r\n" + times("k=v\r\n", 400'000) + "\r\n", 3},
       }) {
    CAPTURE(given.layout);
    const Pushing seen = push_in_pieces(given.layout, given.data);
    CHECK(seen.report.ok);
    CHECK(seen.rows == 1);
    CHECK(seen.longest_text == given.text_size);
    CHECK(seen.batches < 100);
  }
}

std::string utf16(std::string_view ascii) {
  std::string text = "\xFF\xFE";
  for (const char byte : ascii) text.append({byte, '\0'});
  return text;
}

TEST_CASE("however a long record is written, tiny pieces of it are not each parsed") {
  struct Case {
    std::string_view keys;
    std::string data;
    std::string_view field = "";
  };
  constexpr std::size_t count = 5000;
  for (const Case& given : {
           Case{R"("format": "delimited")", utf16(times("abcdefgh", count) + "\n")},
           Case{R"("format": "delimited")", '"' + times("a\"\"b\r\r\rc", count) + "\"\n"},
           Case{R"("format": "delimited", "escape": "\\")", '"' + times("a\\\"b\r\ncd", count) + "\"\n"},
           Case{R"("format": "delimited", "comment": "#", "continuation": {"prefix": "++"})",
                "a\n" + times("++b\n#c\r\n", count) + "+c"},
           Case{R"("format": "keyvalue", "continuation": {"prefix": " "})",
                "t=a\n" + times("k=v\n  w\n", count) + "\n"},
           Case{R"("format": "keyvalue", "continuation": {"prefix": null})",
                "t=a\n" + times("goes on\n", count) + "\n"},
           Case{R"("format": "keyvalue", "blank_lines": 2)", "t=a\n" + times("\r\nkey=v\n", count) + "\n\n"},
           Case{R"("format": "keyvalue", "set_end": "end")", "t=a\n" + times("\n\nkey=v\n", count) + "end\n"},
           Case{R"("format": "fixed", "framing": "length", "length": 35000)", times("éabcdef", count),
                R"(, "width": 35000)"},
       }) {
    CAPTURE(given.keys);
    const std::string layout = std::string{"{"}
                                   .append(given.keys)
                                   .append(R"(, "records": [{"name": "r", "fields": [{"name": "t")")
                                   .append(given.field)
                                   .append("}]}]}");
    const Pushing seen = push_in_pieces(layout, given.data, 21);
    CHECK(seen.report.ok);
    CHECK(seen.rows == 1);
    CHECK(seen.batches < detail::LongRecord::least_bytes / 21 + 50);
  }
}

TEST_CASE("an endless pushed line is refused soon after the limit") {
  const Pushing seen = push_in_pieces(fixed, times("abcd", 2'000'000));
  REQUIRE(seen.report.problems.size() == 1);
  CHECK(seen.report.problems[0].code == Code::limit);
  CHECK(seen.batches < 100);
}
