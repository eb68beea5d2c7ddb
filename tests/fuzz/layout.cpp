// The layout reader, and then whatever it accepts on a file, through every output. A NUL stands between the two.
#include <simdjson.h>

#include <optional>

#include <rowcall/catalog.hpp>
#include <rowcall/errors.hpp>
#include <rowcall/reader.hpp>

#include "engine/inspect.hpp"
#include "output/arrow_reader.hpp"
#include "output/line_view.hpp"
#include "output/messages.hpp"
#include "output/report_json.hpp"
#include "output/text_packer.hpp"
#include "reference/engine.hpp"
#include "reference/generator/sample.hpp"
#include "support/target.hpp"
#include "value/text.hpp"

namespace rowcall::fuzz {
namespace {

using namespace reference;

constexpr std::size_t longest_file = 300;

std::optional<Layout> load(std::string_view json) try {
  return Layout::from_json(json);
} catch (const LayoutError& error) {
  require(error.path().starts_with('$') && detail::is_utf8(error.what()), "a refusal is text, and names its place");
  return {};
}

void require_json(std::string_view text) {
  simdjson::dom::parser parser;
  const simdjson::error_code error = parser.parse(text.data(), text.size()).error();
  // Its numbers stop at 64 bits, and a decimal's do not.
  require(error == simdjson::SUCCESS || error == simdjson::NUMBER_ERROR, "JSON output is JSON");
}

Report write_and_draw(const Layout& layout, std::string_view bytes, const Options& options) {
  const auto format = bytes.size() % 2 == 0 ? detail::TextFormat::jsonl : detail::TextFormat::csv;
  detail::TextPacker packer{format, std::vector<bool>(layout.tables().size() + 1, true)};
  Reader reader{layout, Bytes{bytes}, options, {.packer = &packer}};
  while (const Batch* const batch = reader.next()) {
    for (std::string_view lines : static_cast<const detail::TextParcel&>(*batch->parcel).lines) {
      require(detail::is_utf8(lines), "text output is UTF-8");
      while (format == detail::TextFormat::jsonl && !lines.empty()) require_json(take_until(lines, '\n'));
    }
    for (std::uint64_t line = 1; line <= 3; ++line) {
      const bool force = line == 2 && !layout.spec().records[0].other_keys;
      const auto found = detail::inspect(*batch, line, force ? std::optional<std::size_t>{0} : std::nullopt);
      if (found) require(detail::is_utf8(draw_inspection(*found, line, "", {.columns = 60})), "a drawing is UTF-8");
    }
  }
  return reader.finish();
}

void read_every_way(const Layout& layout, std::string_view bytes) {
  Options options{.name = "in_20240229_7.txt", .as_of = DateTime{}};
  const Outcome usual = read_with_engine(layout, bytes, options);
  require_json(detail::to_json(usual.report));
  require(detail::is_utf8(detail::render_report(usual.report, "", {.columns = 60})), "messages are UTF-8");
  require(write_and_draw(layout, bytes, options) == usual.report, "text output leaves the report as it is");
  require(detail::read_arrow(layout, Bytes{bytes}, options, [](Progress) {}).report == usual.report,
          "and so does Arrow");
  options.block_bytes = 16 + bytes.size() / 8;
  const std::string differs = difference(usual, read_with_engine(layout, bytes, options), Wording::compared);
  require(differs.empty(), "small blocks change nothing\n" + differs);
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> all;
  const auto add = [&](std::string_view layout, const std::string& bytes) {
    all.push_back(std::string{layout} + '\0' + bytes);
  };
  for (const std::string& layout : code_blocks("docs/layouts.md", "json")) add(layout, "1,2,3\nid=4\n10000120\n");
  for (const std::string_view name : builtin_layout_names()) add(builtin_layout_text(name), "1,2\n");
  for (const Example& example : examples()) add(example.layout, example.bytes);
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Sample sample = seed % 8 == 7 ? generate_mainframe(seed) : generate(seed);
    const std::string bytes = sample.bytes.substr(0, longest_file);
    add(sample.layout, seed % 20 > 1 ? bytes : wrapped(bytes, seed % 2 == 0 ? Wrapping::gzip : Wrapping::zstd, seed));
  }
  return all;
}

void run(std::string_view input) try {
  if (const std::optional<Layout> layout = load(take_until(input, '\0'))) read_every_way(*layout, input);
} catch (const UsageError& error) {
  require(std::string_view{error.what()}.find("param") != std::string_view::npos, error.what());
} catch (const IoError& error) {
  require(detail::is_utf8(error.what()), "a damaged archive is refused in text");
}

}  // namespace rowcall::fuzz
