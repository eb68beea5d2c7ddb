// Finds seeds in the project's own docs, tests and examples.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <utility>

#include "target.hpp"

namespace rowcall::fuzz {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;

std::string take_literal(std::string_view& rest, std::string_view close, bool raw) {
  std::string literal;
  for (; !rest.empty() && !rest.starts_with(close); rest.remove_prefix(1)) {
    if (rest[0] == '\n' && close == "\"") return {};
    const bool escaped = !raw && rest[0] == '\\' && rest.size() > 1;
    if (escaped) rest.remove_prefix(1);
    const std::size_t control = escaped ? "nrt"sv.find(rest[0]) : std::string_view::npos;
    literal += control == std::string_view::npos ? rest[0] : "\n\r\t"[control];
  }
  rest.remove_prefix(std::min(close.size(), rest.size()));
  return literal;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const std::ifstream file{ROWCALL_SOURCE_DIR / path, std::ios::binary};
  require(file.is_open(), fmt::format("{} can be read", path.string()));
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::vector<std::string> code_blocks(const fs::path& page, std::string_view language) {
  const std::string text = read_file(page);
  const std::string fence = fmt::format("```{}\n", language);
  std::vector<std::string> blocks;
  for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
    at += fence.size();
    blocks.push_back(text.substr(at, text.find("```", at) - at));
  }
  return blocks;
}

std::vector<std::string> literals_in(const fs::path& source) {
  constexpr std::array quotes{std::pair{"R\"("sv, ")\""sv}, std::pair{"\"\"\""sv, "\"\"\""sv},
                              std::pair{"\""sv, "\""sv}};
  const std::string text = read_file(source);
  std::vector<std::string> literals;
  for (std::string_view rest = text; !rest.empty();) {
    const auto quote = std::ranges::find_if(quotes, [&](const auto& pair) { return rest.starts_with(pair.first); });
    rest.remove_prefix(quote == quotes.end() ? 1 : quote->first.size());
    if (quote != quotes.end()) literals.push_back(take_literal(rest, quote->second, quote == quotes.begin()));
  }
  return literals;
}

std::vector<Example> examples() {
  std::vector<fs::path> files{fs::recursive_directory_iterator{ROWCALL_SOURCE_DIR "/examples"}, {}};
  std::ranges::sort(files);
  std::vector<Example> found;
  for (const fs::path& file : files) {
    const fs::path layout = file.parent_path() / "layout.json";
    const bool is_data = file.extension() == ".txt" || file.extension() == ".log" || file.extension() == ".dat";
    if (is_data && file.stem() != "expected" && exists(layout)) {
      found.push_back({read_file(layout), file.filename(), read_file(file)});
    }
  }
  return found;
}

}  // namespace rowcall::fuzz
