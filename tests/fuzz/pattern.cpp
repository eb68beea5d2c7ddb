// A pattern, and after a line end some text to match.
#include "expr/pattern.hpp"

#include <rowcall/values/characters.hpp>

#include "expr/syntax.hpp"
#include "support/target.hpp"
#include "value/text.hpp"

namespace rowcall::fuzz {
namespace {

void check_match(const expr::Pattern& pattern, std::string_view text) {
  std::vector<Span> found(pattern.captures().size());
  if (!pattern.match(text, found)) return;
  std::size_t reached = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    require(reached <= found[i].begin && found[i].begin < found[i].end && found[i].end <= text.size(),
            "captures are in order, inside the text, and not empty");
    reached = found[i].end;
    const std::string_view capture = found[i].in(text.data());
    require(!detail::chars::is_blank(capture.front()) && !detail::chars::is_blank(capture.back()),
            "a capture is trimmed");
    require(detail::is_utf8(capture) || !detail::is_utf8(text), "a capture holds whole characters");
    require(detail::try_reading(pattern.captures()[i].reading, capture) == Misread::none, "a capture can be read");
  }
  const std::string start = detail::to_lower(text.substr(std::min(text.find_first_not_of(" \t"), text.size())));
  require(start.starts_with(pattern.prefix()), "a match starts with the prefix");
  require(pattern.match(std::string{" "}.append(text).append("\t"), found), "blanks around the text do not count");
}

}  // namespace

std::vector<std::string> seeds() {
  const std::vector<std::string> literals = literals_in("tests/cpp/pattern_test.cpp");
  std::vector<std::string> all;
  for (std::size_t i = 0; i + 1 < literals.size(); ++i) all.push_back(literals[i] + '\n' + literals[i + 1]);
  return all;
}

void run(std::string_view input) try {
  const std::string_view source = take_until(input, '\n');
  if (!detail::is_utf8(source)) return;  // A layout is.
  check_match({source, {{}, {}, {}, 1970}}, input);
  check_match({source, {{}, {',', " "}, {}, 1970}}, input);
} catch (const expr::SourceError& error) {
  require(detail::is_utf8(error.what()), "a refusal is text");
}

}  // namespace rowcall::fuzz
