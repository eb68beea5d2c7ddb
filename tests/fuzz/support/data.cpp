#include "data.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <cstring>

#include <rowcall/errors.hpp>
#include <rowcall/layout.hpp>

#include "input/decompressor.hpp"
#include "reference/engine.hpp"
#include "reference/generator/sample.hpp"
#include "reference/parser.hpp"
#include "scan/targets.hpp"
#include "target.hpp"

namespace rowcall::fuzz {
namespace {

using namespace reference;

constexpr std::size_t layout_count = 256;
constexpr std::size_t longest_file = 1200;  // Many short runs find more than a few long ones.
constexpr std::size_t longest_seed = 400;

struct Choices {
  std::uint8_t layout = 0;
  std::uint8_t block_bytes = 0;
  std::uint8_t via = 0;
  std::uint8_t cpu = 0;
};

struct Case {
  Sample sample;
  Layout layout;
};

std::vector<Case> make_cases(Format format) {
  std::vector<Case> cases;
  const auto add = [&](const Sample& sample) {
    const Layout layout = Layout::from_json(sample.layout);
    if (layout.spec().format == format) cases.push_back({sample, layout});
  };
  for (const auto& [layout, name, bytes] : examples()) {
    if (layout.find("\"params\"") == std::string::npos) add({layout, bytes, {.name = name, .as_of = DateTime{}}, {}});
  }
  for (std::uint64_t seed = 0; cases.size() < layout_count; ++seed) {
    add(format == Format::fixed && seed % 8 == 0 ? generate_mainframe(seed) : generate(seed));
  }
  return cases;
}

/// A program has one format.
const std::vector<Case>& cases_of(Format format) {
  static const std::vector<Case> cases = make_cases(format);
  return cases;
}

bool is_compressed(std::string_view bytes) try {
  return detail::Decompressor::open(bytes.substr(0, detail::Decompressor::longest_magic), {}, {}) != nullptr;
} catch (const IoError&) {
  return true;
}

void require_same(const Outcome& expected, const Outcome& found, Wording wording, const Sample& sample) {
  const std::string differs = difference(expected, found, wording);
  if (differs.empty()) return;
  require(false, fmt::format("the engine agrees with {}\n{}\nlayout: {}\nencoding: {}",
                             wording == Wording::ignored ? "the reference" : "itself", differs, sample.layout,
                             sample.options.encoding.value_or("the layout's")));
}

}  // namespace

std::vector<std::string> data_seeds(Format format) {
  std::vector<std::string> all;
  for (const Case& one : cases_of(format)) {
    const auto number = static_cast<char>(all.size());
    all.push_back(std::string(sizeof(Choices), number) + one.sample.bytes.substr(0, longest_seed));
  }
  return all;
}

void run_data(Format format, std::string_view input) {
  Choices choices;
  if (input.size() < sizeof choices) return;
  std::memcpy(&choices, input.data(), sizeof choices);
  const std::string_view bytes = input.substr(sizeof choices);
  if (is_compressed(bytes) || bytes.size() > longest_file) return;
  const Case& one = cases_of(format)[choices.layout];
  Options options = one.sample.options;
  const Outcome usual = read_with_engine(one.layout, bytes, options);
  require_same(parse(one.layout, bytes, options), usual, Wording::ignored, one.sample);

  options.block_bytes = 1 + choices.block_bytes + bytes.size() / 64;
  const Via via = std::array{Via::bytes, Via::stream, Via::pushed}[choices.via % 3U];
  std::size_t cpus = 0;
  scan::for_each_target([&](std::string_view) { ++cpus; });
  std::size_t cpu = 0;
  scan::for_each_target([&](std::string_view) {
    if (cpu++ != choices.cpu % cpus) return;
    require_same(usual, read_with_engine(one.layout, bytes, options, via, choices.via), Wording::compared, one.sample);
  });
}

}  // namespace rowcall::fuzz
