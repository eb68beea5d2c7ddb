// What libFuzzer calls. Half of its mutations are its own; the rest keep to words and phrases, so that more of a
// mutated layout, expression or row gets past its parser.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <fstream>
#include <span>
#include <stdexcept>

#include "output/screen.hpp"
#include "reference/generator/random.hpp"
#include "target.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace rowcall::fuzz {
namespace {

using namespace std::literals;
using reference::Random;

const std::vector<std::string>& donors() {
  static const std::vector<std::string> all = seeds();
  return all;
}

std::string_view any_word(Random& random, std::string_view text) {
  const auto in_word = [&](std::size_t at) { return text[at] == '_' || std::isalnum(std::uint8_t(text[at])) != 0; };
  std::size_t begin = random.below(text.size() + 1);
  while (begin < text.size() && !in_word(begin)) ++begin;
  std::size_t end = begin;
  while (begin > 0 && in_word(begin - 1)) --begin;
  while (end < text.size() && in_word(end)) ++end;
  return text.substr(begin, end - begin);
}

/// From one separator or opening bracket to the next separator outside brackets: a member, an argument or a line.
std::string_view any_phrase(Random& random, std::string_view text, char separator) {
  const bool nests = separator != '\n';
  const auto opens = [&](char c) { return nests && (c == '(' || c == '[' || c == '{'); };
  std::size_t begin = random.below(text.size() + 1);
  while (begin > 0 && text[begin - 1] != separator && !opens(text[begin - 1])) --begin;
  std::size_t end = begin;
  for (int depth = 0; end < text.size() && (depth > 0 || text[end] != separator); ++end) {
    if (opens(text[end])) ++depth;
    if (nests && (text[end] == ')' || text[end] == ']' || text[end] == '}') && --depth < 0) break;
  }
  return text.substr(begin, end - begin);
}

std::string visible(std::string_view lines) {
  std::string shown;
  while (!lines.empty()) shown += detail::visible(take_until(lines, '\n')) + '\n';
  return shown;
}

std::string edge_number(Random& random) {
  return random.text({"0",
                      "1",
                      "-1",
                      "2",
                      "18",
                      "19",
                      "38",
                      "39",
                      "63",
                      "64",
                      "65",
                      "256",
                      "9999",
                      "10001",
                      "65536",
                      "268435456",
                      "2147483647",
                      "2147483648",
                      "4294967295",
                      "4294967296",
                      "9223372036854775807",
                      "-9223372036854775808",
                      "18446744073709551615",
                      "99999999999999999999999999999999999999",
                      "1e308",
                      "0.000000000000000000001"});
}

std::string reworded(Random& random, std::string text) {
  const std::string donor = random.percent(40) ? text : random.pick(donors());
  const auto replace = [&](std::string_view part, std::string_view with) {
    return text.replace(static_cast<std::size_t>(part.data() - text.data()), part.size(), with);
  };
  if (random.percent(40)) {
    const std::string_view word = any_word(random, text);
    const bool is_number = word.find_first_not_of("0123456789") == std::string_view::npos;
    return replace(word, is_number && random.percent(70) ? edge_number(random) : any_word(random, donor));
  }
  const char separator = random.pick({',', ',', '\n', ' '});
  const std::string_view phrase = any_phrase(random, text, separator);
  const std::string_view other = any_phrase(random, donor, separator);
  switch (random.below(3)) {
    case 0: return replace(phrase, other);
    case 1: return replace(phrase, fmt::format("{}{}{}", other, separator, phrase));
    default: return text.erase(static_cast<std::size_t>(phrase.data() - text.data()), phrase.size() + 1);
  }
}

}  // namespace

void require(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error(fmt::format("broken: {}", visible(promise)));
}

std::string_view take_until(std::string_view& input, char mark) {
  const std::string_view part = input.substr(0, input.find(mark));
  input.remove_prefix(std::min(part.size() + 1, input.size()));
  return part;
}

/// Writes the seeds into the corpus, which is the first folder among the arguments.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  for (const std::filesystem::path corpus : std::span{*arguments, static_cast<std::size_t>(*count)}) {
    if (!is_directory(corpus)) continue;
    for (std::size_t i = 0; i < donors().size(); ++i) {
      std::ofstream{corpus / fmt::format("seed-{}", i), std::ios::binary} << donors()[i];
    }
    break;
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  Random random{seed};
  if (random.percent(50)) return LLVMFuzzerMutate(data, size, room);
  return reworded(random, {data, data + size}).copy(reinterpret_cast<char*>(data), room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  run({reinterpret_cast<const char*>(data), size});
  return 0;
}

}  // namespace rowcall::fuzz
