// Built by itself, with nothing linked: the framers and decoders need only their headers.
#include <doctest/doctest.h>

#include <string>
#include <vector>

#include <rowcall/core.hpp>

using namespace rowcall;
using Texts = std::vector<std::string>;

namespace {

Texts texts_of(const Frames& frames, const char* text) {
  Texts texts;
  for (const Frame& frame : frames.list) texts.emplace_back(frame.span().in(text));
  return texts;
}

}  // namespace

TEST_CASE("lines end in any of four ways, and a last CR waits for more") {
  const PaddedText text{"a\nb\r\nc\r\r\nd\re\r"};
  Frames frames;
  frame_lines(text.view(), Ending::unknown, frames);
  CHECK(texts_of(frames, text.data()) == Texts{"a", "b", "c", "d"});
  CHECK(text.view().substr(frames.consumed) == "e\r");
  frame_lines(text.view(), Ending::file, frames);
  CHECK(frames.lines == 5);
}

TEST_CASE("a line end inside a run of like lines is found") {
  const std::string like(40, 'x');
  std::string lines;
  for (int line = 0; line < 300; ++line)
    lines += (line == 250 ? like.substr(0, 20).append("\r").append(19, 'y') : like) + '\n';
  const PaddedText text{lines};
  Frames frames;
  frame_lines(text.view(), Ending::file, frames);
  CHECK(frames.lines == 301);
  CHECK(frames.list[251].span().in(text.data()) == std::string(19, 'y'));
}

TEST_CASE("delimited rows give their fields, which decode") {
  const PaddedText text{"7,\"nut, \"\"M6\"\"\nzinc\",12.50,2027-01-02\n8,\"open\n"};
  const Dialect dialect;
  DelimitedFrames rows;
  frame_delimited(text.view(), Ending::file, dialect, rows);
  REQUIRE(rows.list.size() == 2);
  const auto field = [&](std::uint32_t index) {
    return unquote(rows.field(rows.list[0], index).in(text.data()), dialect);
  };
  CHECK(decode_int(field(0)).value == 7);
  CHECK(field(1) == "nut, \"M6\"\nzinc");
  CHECK(decode_decimal(field(2), 2).value == Decimal{1250, 2});
  CHECK(to_string(decode_date(field(3)).value) == "2027-01-02");
  CHECK(rows.list[1].line == 2);
  REQUIRE(rows.faults.size() == 1);
  CHECK(rows.faults[0].kind == QuoteFault::unclosed);
}

TEST_CASE("positions and lengths count characters") {
  const PaddedText text{"Köln1Graz2Łódź3\n"};
  CharacterStarts starts;
  find_character_starts(text.view(), starts);
  Frames frames;
  frame_by_length(text.view(), Ending::file, 5, &starts, frames);
  REQUIRE(texts_of(frames, text.data()) == Texts{"Köln1", "Graz2", "Łódź3"});
  std::uint32_t digit = 0;
  skip_characters(starts, &frames.list[2].begin, &frames.list[2].end, 1, 4, &digit);
  CHECK(text.view()[digit] == '3');
}

TEST_CASE("joined lines gather into sets") {
  const PaddedText text{"id: 1\nnote: one\n two\n\nid: 2\n"};
  Frames lines;
  frame_lines(text.view(), Ending::file, lines);
  JoinedLines joined;
  join_lines(text.view(), lines, Ending::file, {.prefixes = {" "}, .join = "+"}, joined);
  SetFrames sets;
  frame_sets(joined.text.view(), joined, Ending::file, {.separator = ":"}, sets);
  CHECK(std::vector(sets.roles.begin(), sets.roles.end()) ==
        std::vector{Role::set, Role::pair, Role::pair, Role::blank, Role::set, Role::pair});
  CHECK(SetFrames::value(sets.list[2]).in(joined.text.data()) == " one+two");
  CHECK(sets.list[4].line == 4);
}
