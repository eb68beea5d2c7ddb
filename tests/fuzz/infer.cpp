// Any file. Its draft must load, and must say truly whether it reads the file.
#include <rowcall/draft/infer.hpp>

#include "reference/engine.hpp"
#include "reference/generator/sample.hpp"
#include "support/drafts.hpp"

namespace rowcall::fuzz {

std::vector<std::string> seeds() {
  std::vector<std::string> all;
  for (const Example& example : examples()) all.push_back(example.bytes);
  for (std::uint64_t seed = 0; seed < 150; ++seed) all.push_back(reference::generate(seed).bytes.substr(0, 500));
  return all;
}

void run(std::string_view input) try {
  const std::optional<Draft> draft = checked_draft([&] { return infer_layout(Bytes{input}); });
  if (!draft) return;
  const std::string json = to_json(draft->spec);
  require(draft->loads, draft->loads ? "" : "the draft loads\n" + draft->notes.back() + json);
  const Report report = reference::check_with_engine(Layout{draft->spec}, input, {});
  require(report.ok == draft->fits, "the draft knows whether it reads its file\n" + json);
} catch (const IoError& error) {
  require(detail::is_utf8(error.what()), "a damaged archive is refused in text");
}

}  // namespace rowcall::fuzz
