// Files in EBCDIC or ASCII with zoned, packed and binary numbers, in each kind of framing.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "../mainframe.hpp"
#include "random.hpp"
#include "sample.hpp"

namespace rowcall::reference {
namespace {

/// Some fields of a layout, and what writes them.
struct Part {
  std::string json;
  std::size_t most_bytes = 0;
  std::function<std::string()> write;
};

class Maker {
 public:
  explicit Maker(std::uint64_t seed) : random_(seed) {}

  Sample make() && {
    std::vector<Part> types;
    for (std::size_t count = random_.between(1, 3); types.size() < count;) types.push_back(record(types.size(), count));
    std::size_t length = 6;
    for (const Part& type : types) length = std::max(length, type.most_bytes);
    const bool has_trailer = random_.percent(30);
    std::vector<std::string> records(random_.below(random_.pick({4U, 30U, 30U, 400U})));
    for (std::string& bytes : records) bytes = random_.pick(types).write();
    if (has_trailer) records.push_back(encoded(fmt::format("T{:05}", records.size())));
    for (std::string& bytes : records) {
      if (framing_ == "length") bytes.resize(length, encoded(" ")[0]);
    }
    sample_.bytes = framed(records);
    damage_file();
    write_layout(types, length, has_trailer);
    return std::move(sample_);
  }

 private:
  std::string encoded(const std::string& text) const { return converted("utf-8", encoding_, text).value_or("??"); }
  std::string name() { return fmt::format("f{}", names_++); }

  /// Mostly bytes that mean something in text.
  std::string noise(std::size_t size) {
    std::string bytes(size, random_.pick({'\0', '\x40', ' ', '\xFF'}));
    for (std::size_t at = 0, end = random_.percent(20) ? 0 : size; at < end; ++at) {
      bytes[at] = random_.percent(50) ? random_.pick({'\0', '\n', '\r', '\x15', '\x25', '\x1A', '\x40', '\xFE', '\xFF'})
                                      : static_cast<char>(random_.below(256));
    }
    return bytes;
  }

  static std::string packed(const std::string& halves) {
    std::string bytes;
    for (std::size_t at = 0; at < halves.size(); at += 2)
      bytes += static_cast<char>(std::stoi(halves.substr(at, 2), nullptr, 16));
    return bytes;
  }

  std::string zoned(std::string digits, bool leads) {
    char& digit = leads ? digits.front() : digits.back();
    const int value = digit - '0';
    if (!is_ebcdic(encoding_)) {
      digit = random_.text({"0123456789", "{ABCDEFGHI", "}JKLMNOPQR", "pqrstuvwxy"})[value];
      return digits;
    }
    digits = encoded(digits);
    (leads ? digits.front() : digits.back()) = static_cast<char>(random_.pick({0xC0, 0xD0, 0xF0}) + value);
    return digits;
  }

  Part field(const std::string& feature, std::size_t width, const std::string& keys,
             const std::function<std::string()>& write) {
    sample_.features.insert(feature);
    return {fmt::format(R"({{"name": "{}", "width": {}{}}})", name(), width, keys), width,
            [=, this] { return random_.percent(damage_) ? noise(width) : write(); }};
  }

  std::string number_keys(bool fits_int) {
    return (fits_int || random_.percent(3)) && random_.percent(50)
               ? R"(, "type": "int")" +
                     random_.text({"", "", "", R"(, "on_error": "null")", R"(, "null": [0, 9], "default": 7)"})
               : fmt::format(R"(, "type": "decimal", "implied": true, "scale": {})", random_.below(4));
  }

  Part text_field() {
    const std::size_t width = random_.between(1, random_.pick({6U, 40U}));
    return field("text", width,
                 random_.text({"", "", R"(, "trim": "both")", R"(, "trim": "none")", R"(, "null": "§")"}), [=, this] {
                   std::string bytes;
                   for (std::string next; bytes.size() + next.size() <= width && random_.percent(90);
                        next = encoded(random_.text({"a", "Z", " ", "7", "[", "§"})))
                     bytes += next;
                   bytes.resize(width, random_.percent(90) ? encoded(" ")[0] : '\0');
                   return bytes;
                 });
  }

  Part any_field() {
    const std::size_t kind = random_.below(stores_ ? 7 : 3);
    const std::size_t size = random_.between(1, random_.pick({4U, 10U, 16U}));
    const bool either = random_.percent(50);
    if (kind == 0) return text_field();
    if (kind == 1) return field("plain", size, number_keys(true), [=, this] { return encoded(random_.digits(size)); });
    if (kind == 2) {
      const std::size_t width = size * random_.between(1, 2) + random_.below(2);
      return field("overpunch", width,
                   fmt::format(R"({}, "sign": "overpunch{}")", number_keys(width < 19), either ? "_leading" : ""),
                   [=, this] { return zoned(random_.digits(width), either); });
    }
    const std::string sign = random_.percent(20) ? R"(, "sign": "none")" : "";
    if (kind <= 4) {
      const std::size_t width = size + (size == 16 ? random_.below(5) : 0);
      return field("packed", width, fmt::format(R"({}{}, "storage": "packed")", number_keys(width < 10), sign),
                   [=, this] {
                     return packed(random_.digits(2 * width - 1) +
                                   (sign.empty() ? random_.pick({'c', 'd', 'f', 'a', 'b', 'e'}) : 'f'));
                   });
    }
    if (kind == 5) {
      return field("binary", size,
                   fmt::format(R"({}{}, "storage": "binary{}")", number_keys(size < 8), sign, either ? "_le" : ""),
                   [=, this] { return noise(size); });
    }
    const std::size_t width = either ? 4 : 8;
    return field("float", width,
                 fmt::format(R"(, "type": "float", "storage": "{}")", random_.text({"ieee", "ieee_le", "ibm_float"})),
                 [=, this] { return noise(width); });
  }

  static Part joined(const std::vector<Part>& parts) {
    Part all{{}, 0, [parts] {
               std::string bytes;
               for (const Part& part : parts) bytes += part.write();
               return bytes;
             }};
    for (const Part& part : parts) {
      all.json += (all.json.empty() ? "" : ", ") + part.json;
      all.most_bytes += part.most_bytes;
    }
    return all;
  }

  Part group(bool takes_rest) {
    sample_.features.insert(takes_rest ? "rest" : "counted group");
    const Part row = joined({any_field(), any_field()});
    const std::string count = name();
    const std::string counter = fmt::format(R"({{"name": "{}", "width": 1, "type": "int"{}}}, )", count,
                                            stores_ ? R"(, "storage": "packed")" : "");
    return {fmt::format(R"({}{{"name": "{}", "repeat": "{}", "fields": [{}]}})", counter, name(),
                        takes_rest ? "rest" : count, row.json),
            1 + 3 * row.most_bytes, [=, this] {
              const std::size_t rows = random_.below(4);
              std::string bytes = stores_ ? packed(fmt::format("{}c", rows)) : encoded(std::to_string(rows));
              for (std::size_t at = 0; at < rows; ++at) bytes += row.write();
              return bytes;
            }};
  }

  Part tag(std::size_t index) {
    if (stores_ && packed_tags_) {
      sample_.features.insert("packed tag");
      return {fmt::format(R"({{"width": 1, "type": "int", "storage": "packed", "is": {}}})", index), 1,
              [index] { return packed(fmt::format("{}c", index)); }};
    }
    const std::string text = std::string{"ABC"}.substr(index, random_.between(1, 2));
    return {fmt::format(R"({{"is": "{}"}})", text), text.size(), [=, this] { return encoded(text); }};
  }

  Part record(std::size_t index, std::size_t count) {
    std::vector<Part> parts;
    if (index + 1 < count || random_.percent(50)) parts.push_back(tag(index));
    for (std::size_t fields = random_.between(1, 5); fields > 0; --fields)
      parts.push_back(random_.percent(12) ? group(false) : any_field());
    if (random_.percent(20)) {
      parts.push_back(any_field());
      parts.back().json.insert(1, R"("when": "substr(line, 2, 1) < 'a'", )");
    }
    if (framing_ == "rdw" && random_.percent(20)) parts.push_back(group(true));
    Part whole = joined(parts);
    const bool ignored = whole.json.find("repeat") == std::string::npos && random_.percent(8);
    whole.json = fmt::format(R"({{"name": "r{}", "ignore": {}, "ragged": {}, "fields": [{}{}]}})", index, ignored,
                             random_.percent(10), whole.json,
                             random_.percent(20) ? R"-(, {"name": "start", "expr": "substr(line, 1, 9)"})-" : "");
    return whole;
  }

  std::string word(std::size_t size, int part = 0) const {
    const std::size_t length = size + (counts_itself_ ? 4 : 0);
    const std::string bytes{static_cast<char>(length / 256), static_cast<char>(length), static_cast<char>(part), '\0'};
    return little_endian_ ? std::string{bytes.rbegin(), bytes.rend()} : bytes;
  }

  std::string with_words(const std::vector<std::string>& records) {
    const bool spans = !little_endian_ && random_.percent(40);
    const std::size_t block_size = random_.pick({20U, 150U, 900U});
    std::string file;
    std::string block;
    const auto flush = [&] {
      const bool extended = !little_endian_ && random_.percent(20);
      if (blocks_ && !block.empty())
        file += extended ? std::string{'\x80', '\0'} + word(block.size()).substr(0, 2) : word(block.size());
      file += std::exchange(block, {});
    };
    for (std::string_view rest : records) {
      for (bool first = true; !rest.empty(); first = false) {
        const std::size_t size = spans ? std::min(rest.size(), block_size - block.size()) : rest.size();
        const bool last = size == rest.size();
        if (!first) sample_.features.insert("spanned");
        (block += word(size, first ? (last ? 0 : 1) : (last ? 2 : 3))) += rest.substr(0, size);
        rest.remove_prefix(size);
        if (block.size() >= block_size) flush();
      }
    }
    flush();
    return file;
  }

  std::string framed(std::vector<std::string> records) {
    for (std::string& bytes : records) {
      if (framing_ != "length" && random_.percent(damage_))
        bytes = (bytes + noise(2)).substr(0, random_.between(1, bytes.size() + 2));
      if (framing_ == "lines") bytes += is_ebcdic(encoding_) ? random_.text({"\x15", "\x25", "\r\x25"}) : "\n";
    }
    std::string file = noise(header_);
    file += framing_ == "rdw" ? with_words(records) : fmt::format("{}", fmt::join(records, ""));
    return file + noise(footer_);
  }

  void damage_file() {
    sample_.damaged = damage_ > 0;
    std::string& bytes = sample_.bytes;
    if (!sample_.damaged || bytes.empty()) return;
    if (random_.percent(25)) bytes.replace(random_.below(bytes.size()), random_.between(0, 2), noise(1));
    if (random_.percent(25)) bytes.resize(bytes.size() - random_.below(std::min<std::size_t>(bytes.size(), 30) + 1));
  }

  void write_layout(const std::vector<Part>& types, std::size_t length, bool has_trailer) {
    std::string keys = fmt::format(R"("format": "fixed", "encoding": "{}", "framing": "{}", "max_rejects": {})",
                                   encoding_, framing_, random_.text({"0", R"("unlimited")"}));
    sample_.features.insert({framing_, encoding_});
    if (framing_ == "length") keys += fmt::format(R"(, "length": {})", length);
    if (framing_ == "rdw") {
      keys += fmt::format(R"(, "rdw": {{"little_endian": {}, "counts_itself": {}{}}})", little_endian_, counts_itself_,
                          blocks_ && random_.percent(95) ? R"(, "blocks": true)" : "");
      if (blocks_) sample_.features.insert("blocks");
    }
    keys += fmt::format(R"(, "header_bytes": {}, "footer_bytes": {})", header_, footer_);
    if (random_.percent(3)) keys += R"(, "max_record_bytes": 40)";
    std::vector<std::string> records;
    if (has_trailer) {
      records.emplace_back(R"-({"name": "end", "at": "last", "checks": ["rows + 1 = count(*)"],
                               "fields": [{"is": "T"}, {"name": "rows", "width": 5, "type": "int"}]})-");
    }
    for (const Part& type : types) records.push_back(type.json);
    sample_.layout = fmt::format(R"({{{}, "records": [{}]}})", keys, fmt::join(records, ",\n"));
    sample_.options.name = "";
  }

  Random random_;
  Sample sample_;
  std::size_t names_ = 0;
  const std::string framing_ = random_.text({"lines", "length", "length", "rdw", "rdw", "rdw"});
  const bool binary_ = framing_ != "lines";
  const std::string encoding_ = random_.text(
      {"IBM037", "IBM037", "IBM273", "windows-1252", binary_ ? "utf-8" : "IBM500", binary_ ? "CP932" : "IBM037"});
  const bool stores_ = binary_ && random_.percent(85);
  const bool packed_tags_ = random_.percent(30);
  const bool little_endian_ = random_.percent(25);
  const bool counts_itself_ = random_.percent(75);
  const bool blocks_ = random_.percent(40);
  const std::size_t header_ =
      binary_ && (framing_ == "length" || random_.percent(20)) ? random_.pick({stores_ ? 0U : 1U, 3U, 70U}) : 0;
  const std::size_t footer_ = binary_ ? random_.pick({0U, 0U, 0U, 2U, 90U}) : 0;
  const double damage_ = random_.pick({0.0, 0.0, 1.0, 10.0});
};

}  // namespace

Sample generate_mainframe(std::uint64_t seed) { return Maker{seed}.make(); }

}  // namespace rowcall::reference
