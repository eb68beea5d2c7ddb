// From lines to bytes, with damage at each step.
#include "sample.hpp"

#include <iconv.h>

#include <algorithm>
#include <utility>

#include "model.hpp"
#include "value/text.hpp"

namespace rowcall::reference {
namespace {

std::size_t place_in(Random& random, std::string_view text) {
  std::size_t at = random.below(text.size() + 1);
  while (!detail::is_utf8(text.substr(0, at))) --at;
  return at;
}

void add_damaged(Random& random, const Model& model, std::string line, std::vector<std::string>& lines) {
  switch (random.below(8)) {
    case 0: return;
    case 1: lines.push_back(line); break;
    case 2: lines.push_back(random.text({"?", "no such record", "\"", "x=1", "\x1A"})); break;
    case 3: line.resize(place_in(random, line)); break;
    case 4: line += random.pick<std::string>({model.delimiter, " ", "x", model.delimiter + 'x'}); break;
    case 5: line.insert(place_in(random, line), random.pick<std::string>({model.delimiter, "\"", "\\", "\n"})); break;
    case 6: line.insert(std::min(line.find(model.delimiter), line.size()), model.delimiter + '"'); break;
    default: line = random.percent(50) ? '"' + line : line + '"';
  }
  lines.push_back(line);
}

/// Mostly the characters that framing turns on, in any order.
std::string jumble(Random& random, const Model& model) {
  const std::string quote{model.quote != '\0' ? model.quote : '"'};
  const std::string& divider = model.format == Format::keyvalue ? model.separator : model.delimiter;
  std::string text;
  for (std::size_t count = random.below(random.pick({4U, 12U, 90U})); count > 0; --count) {
    text +=
        random.pick<std::string>({quote, quote, quote + quote, divider, divider, divider.substr(0, divider.size() / 3),
                                  "\n", " ", "\t", "\\", "1", "f0", "\xC3\xA9", model.comment});
  }
  return text;
}

std::vector<std::string> disturbed(Random& random, const Model& model, const Manner& manner,
                                   const std::vector<std::string>& lines) {
  std::vector<std::string> result;
  const double blanks = model.format == Format::keyvalue ? manner.damage : manner.lenient / 2;
  for (const std::string& line : lines) {
    while (random.percent(blanks)) result.push_back(random.pick<std::string>({"", "", " \t", model.delimiter}));
    if (random.percent(manner.damage / 8)) result.push_back(random.text({"\xEF\xBB\xBF", ""}) + random.pick(lines));
    if (!model.comment.empty() && random.percent(8))
      result.push_back(model.comment + random.pick<std::string>({"", " a,\"b", "=1", std::string(200, '-')}));
    if (random.percent(manner.jumbled)) result.push_back(jumble(random, model));
    if (random.percent(manner.damage)) {
      add_damaged(random, model, line, result);
    } else {
      result.push_back(line);
    }
  }
  while (random.percent(10)) result.emplace_back();
  return result;
}

std::string joined(Random& random, const std::vector<std::string>& lines) {
  const auto any_end = [&] { return random.text({"\n", "\n", "\n", "\r\n", "\r\n", "\r", "\r\r\n"}); };

  const bool mixed = random.percent(8);
  const std::string end = any_end();
  std::string text;
  for (const std::string& line : lines) {
    for (const char c : line) text += c == '\n' ? any_end() : std::string{c};
    if (&line != &lines.back() || random.percent(80)) text += mixed ? any_end() : end;
  }
  return random.percent(4) ? text + '\x1A' : text;
}

/// Characters that the encoding lacks become question marks.
std::string encoded(std::string text, const std::string& encoding) {
  const iconv_t converter = iconv_open(encoding.c_str(), "utf-8");
  std::string bytes(text.size() * 2, '\0');
  char* in = text.data();
  char* out = bytes.data();
  std::size_t in_left = text.size();
  std::size_t out_left = bytes.size();
  for (iconv(converter, &in, &in_left, &out, &out_left); in_left > 0;
       iconv(converter, &in, &in_left, &out, &out_left)) {
    for (; in_left > 1 && (in[1] & 0xC0) == 0x80; --in_left) ++in;
    *in = '?';
  }
  iconv_close(converter);
  bytes.resize(bytes.size() - out_left);
  return bytes;
}

void damage_bytes(Random& random, const Model& model, std::string& bytes) {
  const std::size_t unit = model.encoding.starts_with("utf-16") ? 2 : 1;
  // No rule says whether a lone continuation byte has a position of its own.
  const char* const lone = model.format == Format::fixed && model.encoding == "utf-8" ? "\xF8" : "\x81";
  while (random.percent(25)) {
    const std::string bad = unit == 2 ? random.text({"\xD8\xD8", "\xDC\xDC"})
                                      : random.text({lone, "\xE9", "\xFF", "\xE2\x82", "\xC0\x80", "\xED\xA0\x80"});
    bytes.replace(random.below(bytes.size() / unit + 1) * unit, random.below(2) * unit, bad);
  }
  if (random.percent(15)) bytes.resize(random.below(bytes.size() + 1));
}

}  // namespace

Sample generate(std::uint64_t seed) {
  Random random{seed};
  Model model = make_model(random);
  const bool large = random.percent(2);
  const Manner manner{.damage = large ? random.pick({0.0, 0.0, 0.1, 4.0}) : random.pick({0.0, 0.0, 1.0, 4.0, 15.0}),
                      .lenient = random.pick({0.0, 0.0, 5.0, 30.0}),
                      .nulls = random.pick({0.0, 5.0, 30.0}),
                      .awkward = random.pick({0.0, 3.0, 20.0, 70.0}),
                      .jumbled = !large && random.percent(15) ? 50.0 : 0.0};
  const std::size_t rows = large ? random.between(1000, 3000) : random.below(random.pick({3U, 10U, 30U, 30U, 150U}));
  Sample sample;
  const bool marked = random.percent(model.encoding == "utf-8" ? 8 : model.encoding.starts_with("utf-16") ? 70 : 0);
  if (!marked && model.encoding != "utf-8") {
    if (random.percent(50)) {
      sample.options.encoding = model.encoding;
    } else {
      model.keys.set("encoding", model.encoding);
    }
  }
  sample.layout = write_layout(random, model);
  const std::string text = joined(random, disturbed(random, model, manner, write_lines(random, model, manner, rows)));
  sample.bytes = encoded(marked ? "\xEF\xBB\xBF" + text : text, model.encoding);
  if (manner.damage > 0) damage_bytes(random, model, sample.bytes);
  sample.options.name =
      random.text({"in_20240229_7.txt", "in_20240229_7.txt", "IN_19991231_012.txt.gz", "in_20230229_1.txt", ""});
  sample.options.as_of = DateTime{1'700'000'000'000'000};
  if (sample.layout.find("\"picked\"") != std::string::npos && random.percent(50)) {
    sample.options.levels["picked"] = random.pick({Level::error, Level::warn, Level::off});
  }
  if (model.has_params && random.percent(50)) sample.options.params["rate"] = random.text({"0", "-12"});
  return sample;
}

}  // namespace rowcall::reference
