// Source bytes to UTF-8. What does not decode becomes the byte 0xFF, which is not UTF-8 and so rejects its record.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <rowcall/frame/buffer.hpp>

namespace rowcall::detail {

class Converter;

/// What is known of an encoding. Threads share it.
class Encoding {
 public:
  enum class Kind : std::uint8_t { utf8, single_byte, multi_byte };

  /// Throws `UsageError`.
  explicit Encoding(const std::string& name);

  const std::string& name() const { return name_; }
  Kind kind() const { return kind_; }
  /// Characters start at multiples of so many bytes.
  std::size_t unit() const { return unit_; }
  /// Is each character one byte or two?
  bool is_double_byte() const;
  /// Does one byte stand for this character?
  bool has_single_byte_for(std::string_view character) const;
  /// What the byte stands for by itself, or 0xFF.
  std::string_view character(char byte) const {
    const Character& found = characters_[static_cast<std::uint8_t>(byte)];
    return {found.bytes.data(), found.size};
  }
  bool decodes_any_bytes() const { return decodes_any_bytes_; }
  bool is_ebcdic() const { return character('\xF0') == "0"; }

  /// For each byte, the ASCII character that it stands for; or else a byte that is not ASCII, in UTF-8 itself.
  std::array<std::uint8_t, 256> narrowed() const;
  /// Decodes EBCDIC's NL, with which z/OS ends lines, as LF.
  void end_lines_at_nl();

 private:
  friend class Decoder;
  struct Character {
    std::array<char, 3> bytes;
    std::uint8_t size;
  };

  std::string name_;
  Kind kind_ = Kind::utf8;
  std::size_t unit_ = 1;
  bool decodes_any_bytes_ = false;
  std::array<Character, 256> characters_{};  // Of each byte by itself.
};

/// Throws `UsageError` if files cannot be read in this encoding.
void check_encoding(const std::string& name, bool binary);
void check_binary_encoding(const Encoding& encoding);

/// For one thread at a time, and not for UTF-8, which needs none.
class Decoder {
 public:
  static constexpr std::size_t max_growth = 4;

  explicit Decoder(const Encoding& encoding);
  ~Decoder();

  /// A character that is cut off at the end is left out, unless `raw` is the last of its file.
  void decode(std::string_view raw, bool last, PaddedText& text);

  /// How many of the first bytes of `raw` gave `text`.
  std::size_t source_size(std::string_view raw, std::string_view text);

 private:
  const Encoding& encoding_;
  std::unique_ptr<Converter> converter_;
  Buffer<char> scratch_;
};

}  // namespace rowcall::detail
