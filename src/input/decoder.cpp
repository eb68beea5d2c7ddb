#include "input/decoder.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <span>

#include <fmt/format.h>

#include <rowcall/errors.hpp>
#include <rowcall/values/characters.hpp>

#include "os/converter.hpp"
#include "value/text.hpp"

namespace rowcall::detail {

namespace {

constexpr char undecodable = '\xFF';

struct Probe {
  std::string text;
  int error;
  bool held_back;
};

Probe probe(Converter& converter, std::string_view in) {
  std::array<char, 32> buffer{};
  std::span<char> out{buffer};
  const int error = converter.convert(in, out);
  const std::size_t room = out.size();
  converter.flush(out);
  return {{buffer.data(), out.data()}, error, out.size() != room};
}

/// Blocks are decoded apart, so a name that would look for a byte-order mark in each is given Windows' order.
std::string iconv_name(const std::string& name) {
  std::string plain = to_upper(name);
  std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
  if (plain == "UTF8" || plain == "UTF8SIG") return "UTF-8";
  if (plain == "UTF16" || plain == "UNICODE") return "UTF-16LE";
  if (plain == "UTF32") return "UTF-32LE";
  if (plain == "LATIN1") return "ISO-8859-1";
  if (plain == "EBCDIC") throw UsageError("EBCDIC has many code pages; name one, such as IBM037, IBM500 or IBM1047");
  // Other tools write IBM-037, CP37 and IBM01140.
  if (std::string_view number = plain; chars::skip(number, "IBM") || chars::skip(number, "CP")) {
    const std::string_view maker = plain.starts_with("IBM") ? "IBM" : "CP";
    while (chars::skip(number, '0')) {
    }
    if (!number.empty() && std::ranges::all_of(number, chars::is_digit)) return fmt::format("{}{:0>3}", maker, number);
  }
  if (name.empty() || name.find_first_of(std::string_view{"/\0", 2}) != std::string::npos) {
    throw UsageError(fmt::format("expected the plain name of an encoding, found {}", in_quotes(name)));
  }
  return name;
}

/// Decodes until `in` is used or `out` is full.
void transcode(Converter& converter, std::size_t unit, bool last, std::string_view& in, std::span<char>& out) {
  while (!in.empty() && !out.empty()) {
    const int error = converter.convert(in, out);
    if (error == 0 || error == E2BIG || out.empty() || (error == EINVAL && !last)) break;
    out.front() = undecodable;
    out = out.subspan(1);
    in.remove_prefix(std::min(unit, in.size()));
  }
  converter.flush(out);
}

}  // namespace

Encoding::Encoding(const std::string& name) : name_(iconv_name(name)) {
  if (name_ == "UTF-8") {
    for (std::size_t byte = 0; byte < characters_.size(); ++byte)
      characters_[byte] = {{byte < 0x80 ? static_cast<char>(byte) : undecodable}, 1};
    return;
  }
  Converter reader(name_, "UTF-8");
  kind_ = Kind::single_byte;
  for (std::size_t byte = 0; byte < characters_.size(); ++byte) {
    const Probe found = probe(reader, std::string(1, static_cast<char>(byte)));
    const bool alone = found.error == 0 && !found.text.empty() && found.text.size() <= 3;
    if (!alone && found.error != EILSEQ) kind_ = Kind::multi_byte;
    characters_[byte] = {{undecodable}, static_cast<std::uint8_t>(alone ? found.text.size() : 1)};
    if (alone) std::ranges::copy(found.text, characters_[byte].bytes.begin());
  }
  decodes_any_bytes_ =
      std::ranges::none_of(characters_, [](const Character& one) { return one.bytes[0] == undecodable; });
  if (kind_ == Kind::single_byte) return;

  Converter writer("UTF-8", name_);
  unit_ = std::max<std::size_t>(1, probe(writer, "\n\n").text.size() - probe(writer, "\n").text.size());
  if (probe(writer, "日").held_back) {
    throw UsageError(fmt::format("the encoding {} has shift states, which are not supported", in_quotes(name)));
  }
}

bool Encoding::is_double_byte() const {
  Converter reader(name_, "UTF-8");
  for (int pair = 0x8000; pair <= 0xFFFF; ++pair) {
    const std::array bytes{static_cast<char>(pair >> 8), static_cast<char>(pair)};
    const bool leads = characters_[static_cast<std::size_t>(pair >> 8)].bytes[0] == undecodable;
    if (leads && probe(reader, {bytes.data(), bytes.size()}).error == EINVAL) return false;
  }
  return unit_ == 1;
}

bool Encoding::has_single_byte_for(std::string_view character) const {
  return std::ranges::any_of(characters_, [character](const Character& single) {
    return std::string_view{single.bytes.data(), single.size} == character;
  });
}

std::array<std::uint8_t, 256> Encoding::narrowed() const {
  std::array<std::uint8_t, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    const char narrow = characters_[byte].size == 1 ? characters_[byte].bytes[0] : undecodable;
    table[byte] = kind_ == Kind::utf8 ? static_cast<std::uint8_t>(byte) : static_cast<std::uint8_t>(narrow);
  }
  return table;
}

void Encoding::end_lines_at_nl() {
  constexpr std::size_t nl = 0x15;
  if (is_ebcdic()) characters_[nl] = {{'\n'}, 1};
}

void check_encoding(const std::string& name, bool binary) {
  const Encoding checked(name);
  if (binary) check_binary_encoding(checked);
}

void check_binary_encoding(const Encoding& encoding) {
  if (encoding.unit() == 1) return;
  throw UsageError(
      fmt::format("a binary file needs an encoding in which a digit is one byte, not {}", encoding.name()));
}

Decoder::Decoder(const Encoding& encoding) : encoding_(encoding) {
  if (encoding.kind() == Encoding::Kind::multi_byte) converter_ = std::make_unique<Converter>(encoding.name(), "UTF-8");
}

Decoder::~Decoder() = default;

void Decoder::decode(std::string_view raw, bool last, PaddedText& text) {
  text.keep(0);
  std::span<char> out{text.room_for(max_growth * raw.size()), max_growth * raw.size()};
  if (converter_) {
    transcode(*converter_, encoding_.unit(), last, raw, out);
    return text.keep(static_cast<std::size_t>(out.data() - text.data()));
  }
  // iconv filled the table, which is ten times as fast as asking it again.
  const Encoding::Character* const characters = encoding_.characters_.data();
  char* to = out.data();
#pragma GCC unroll 8
  for (const char byte : raw) {
    const Encoding::Character& character = characters[static_cast<std::uint8_t>(byte)];
    const std::size_t size = character.size;
    std::memcpy(to, &character, sizeof character);
    to += size;
  }
  text.keep(static_cast<std::size_t>(to - text.data()));
}

std::size_t Decoder::source_size(std::string_view raw, std::string_view text) {
  if (!converter_) return count_chars(text);
  std::string_view rest = raw.substr(0, max_growth * text.size());
  const std::size_t offered = rest.size();
  std::span<char> out{scratch_.room_for(text.size()), text.size()};
  transcode(*converter_, encoding_.unit(), true, rest, out);
  return offered - rest.size();
}

}  // namespace rowcall::detail
