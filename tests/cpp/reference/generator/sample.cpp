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

/// Some text that one of the layout's keys gives a meaning.
std::string any_mark(Random& random, const Model& model) {
  std::vector<std::string> marks{model.comment, model.terminator, model.set_separator, model.set_start, model.set_end};
  if (model.continuation) {
    marks.insert(marks.end(), model.continuation->prefixes.begin(), model.continuation->prefixes.end());
    marks.push_back(model.continuation->empty.value_or(""));
  }
  std::erase(marks, "");
  return marks.empty() ? "" : random.pick(marks);
}

void add_damaged(Random& random, const Model& model, std::string line, std::vector<std::string>& lines) {
  switch (random.below(10)) {
    case 0: return;
    case 1: lines.push_back(line); break;
    case 2: lines.push_back(random.text({"?", "no such record", "\"", "x=1", "\x1A"})); break;
    case 3: line.resize(place_in(random, line)); break;
    case 4: line += random.pick<std::string>({model.delimiter, " ", "x", model.delimiter + 'x'}); break;
    case 5: line.insert(place_in(random, line), random.pick<std::string>({model.delimiter, "\"", "\\", "\n"})); break;
    case 6: line.insert(std::min(line.find(model.delimiter), line.size()), model.delimiter + '"'); break;
    case 7: lines.push_back(any_mark(random, model)); break;
    case 8: line.insert(0, any_mark(random, model)); break;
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
    text += random.pick<std::string>({quote, quote, quote + quote, divider, divider,
                                      divider.substr(0, divider.size() / 3), "\n", " ", "\t", "\\", "1", "f0",
                                      "\xC3\xA9", any_mark(random, model), '\n' + any_mark(random, model)});
  }
  return text;
}

std::vector<std::string> disturbed(Random& random, const Model& model, const Manner& manner,
                                   const std::vector<std::string>& lines, Features& features) {
  std::vector<std::string> result;
  const double blanks = model.format == Format::keyvalue || model.continuation ? manner.damage : manner.lenient / 2;
  for (const std::string& line : lines) {
    while (random.percent(blanks)) result.push_back(random.pick<std::string>({"", "", " \t", model.delimiter}));
    if (random.percent(manner.damage / 8)) result.push_back(random.text({"\xEF\xBB\xBF", ""}) + random.pick(lines));
    if (!model.comment.empty() && random.percent(8)) {
      result.push_back(model.comment + random.pick<std::string>({"", " a,\"b", "=1", std::string(200, '-')}));
      const auto continues = [&](const std::string& prefix) { return line.starts_with(prefix); };
      if (model.continuation && std::ranges::any_of(model.continuation->prefixes, continues)) {
        features.insert("comment inside a joined line");
      }
    }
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

/// With no line ends, but for a final one.
std::string run_together(Random& random, const Model& model, const std::vector<std::string>& lines,
                         Features& features) {
  std::string text;
  for (const std::string& line : lines)
    text += line.size() < 3 && line.size() < model.length ? std::string(model.length, ' ') : line;
  if (lines.size() > 1) {
    features.insert(model.framing_stated ? "stated framing by length" : "open framing by length");
    if (detail::count_chars(text) != text.size()) features.insert("framing by length that is not ASCII");
  }
  return text + random.text({"", "", "", "\n", "\r\n", "\r", "\r\r\n"}) + random.text({"", "", "", "", "\x1A"});
}

/// Near the end of the bytes that decide the framing, or later.
void add_late_line_end(Random& random, const Model& model, std::string& bytes) {
  const std::string end = model.encoding == "utf-16le"   ? std::string{'\n', '\0'}
                          : model.encoding == "utf-16be" ? std::string{'\0', '\n'}
                                                         : "\n";
  const std::size_t at = (65'532 + random.below(random.pick({10U, 10U, 9000U}))) / end.size() * end.size();
  if (at < bytes.size() && (bytes[at] & 0x80) == 0) bytes.replace(at, end.size(), end);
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
  while (random.percent(25)) {
    const std::string bad = unit == 2 ? random.text({"\xD8\xD8", "\xDC\xDC"})
                                      : random.text({"\x81", "\xE9", "\xFF", "\xE2\x82", "\xC0\x80", "\xED\xA0\x80"});
    bytes.replace(random.below(bytes.size() / unit + 1) * unit, random.below(2) * unit, bad);
  }
  if (random.percent(15)) bytes.resize(random.below(bytes.size() + 1));
}

}  // namespace

Sample generate(std::uint64_t seed) {
  Random random{seed};
  Model model = make_model(random);
  const bool large = random.percent(model.unended ? 8 : 2);
  const Manner manner{.damage = large ? random.pick({0.0, 0.0, 0.1, 4.0}) : random.pick({0.0, 0.0, 1.0, 4.0, 15.0}),
                      .lenient = random.pick({0.0, 0.0, 5.0, 30.0}),
                      .nulls = random.pick({0.0, 5.0, 30.0}),
                      .awkward = random.pick({0.0, 3.0, 20.0, 70.0}),
                      .jumbled = !large && random.percent(15) ? 50.0 : 0.0};
  const std::size_t wanted = large ? random.between(1000, 2000) : random.below(random.pick({3U, 10U, 30U, 30U, 150U}));
  std::size_t width = 1 + model.length;
  for (const RecordModel& record : model.records) width = std::max(width, widest(record.fields));
  const std::size_t rows = std::min(wanted, 3 + (large ? 100'000 : 12'000) / width);  // Or wide records take too long.
  Sample sample;
  const bool marked = random.percent(model.encoding == "utf-8" ? 8 : model.encoding.starts_with("utf-16") ? 70 : 0);
  if (!marked && model.encoding != "utf-8") {
    if (random.percent(50)) {
      sample.options.encoding = model.encoding;
    } else {
      model.keys.set("encoding", model.encoding);
    }
  }
  sample.layout = write_layout(random, model, sample.features);
  std::vector<std::string> lines = write_lines(random, model, manner, rows, sample.features);
  lines = disturbed(random, model, manner, folded(random, model, lines, sample.features), sample.features);
  const std::string text = model.unended ? run_together(random, model, lines, sample.features) : joined(random, lines);
  sample.bytes = encoded(marked ? "\xEF\xBB\xBF" + text : text, model.encoding);
  sample.damaged = manner.damage > 0;
  if (sample.damaged) damage_bytes(random, model, sample.bytes);
  if (model.unended && random.percent(60)) add_late_line_end(random, model, sample.bytes);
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
