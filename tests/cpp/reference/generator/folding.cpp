// Continued lines and terminators.
#include <algorithm>

#include "model.hpp"
#include "value/text.hpp"

namespace rowcall::reference {
namespace {

/// Where the line can be broken so that joining gives it back.
std::size_t next_break(Random& random, const Model& model, const std::string& line) {
  const std::string& join = model.continuation->join;
  if (join == "\n" || !random.percent(40)) return join == "\n" ? line.find(join) : line.npos;
  const std::size_t value = model.format == Format::keyvalue ? line.find(model.separator) : line.npos;
  std::size_t at = random.between(value == line.npos ? 0 : value + model.separator.size(), line.size());
  while (!detail::is_utf8(line.substr(0, at))) --at;
  return line.find(join, std::max<std::size_t>(at, 1));
}

void fold(Random& random, const Model& model, std::string line, std::vector<std::string>& lines, Features& features) {
  const auto& [prefixes, join, empty] = *model.continuation;
  const bool is_mark = model.format == Format::keyvalue && line.find(model.separator) == line.npos;
  std::string prefix;
  for (bool first = true;; first = false) {
    const std::size_t at = line.empty() || is_mark ? line.npos : next_break(random, model, line);
    const bool is_empty = !first && empty && line.substr(0, at).empty();
    if (is_empty) features.insert("empty continued line");
    lines.push_back(prefix + (is_empty ? *empty + random.text({"", " "}) : line.substr(0, at)));
    if (at == line.npos) return;
    line.erase(0, at + join.size());
    if (!prefixes.empty()) prefix = random.pick(prefixes);
    features.insert(prefixes.empty() ? "null prefix" : prefixes.size() == 1 ? "one prefix" : "list of prefixes");
  }
}

}  // namespace

std::vector<std::string> folded(Random& random, const Model& model, const std::vector<std::string>& lines,
                                Features& features) {
  std::vector<std::string> result = model.continuation ? std::vector<std::string>{} : lines;
  for (const std::string& line : lines) {
    if (model.continuation) fold(random, model, line, result, features);
  }
  for (std::string& line : result) {
    if (model.terminator.empty() || random.percent(30)) continue;
    features.insert("terminator");
    line += model.terminator + random.text({"", "", " \t"});
  }
  return result;
}

}  // namespace rowcall::reference
