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

 private:
  friend class Decoder;
  struct Character {
    std::array<char, 3> bytes;
    std::uint8_t size;
  };

  std::string name_;
  Kind kind_ = Kind::utf8;
  std::size_t unit_ = 1;
  std::array<Character, 256> characters_{};  // Of each byte by itself.
};

/// Throws `UsageError` if files cannot be read in this encoding.
void check_encoding(const std::string& name);

/// For one thread at a time, and not for UTF-8, which needs none.
class Decoder {
 public:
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
