// gzip and zstd, undone only as far as the reader asks, so a small file that holds much text takes no more memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <rowcall/reader.hpp>

namespace rowcall::detail {

class Decompressor {
 public:
  static constexpr std::size_t longest_magic = 4;

  /// Could more bytes make these first ones a magic number?
  static bool is_undecided(std::string_view head);

  /// For a source that starts with `head` and goes on in `rest`, which gives 0 when it has nothing now. Null if it is
  /// not compressed. Throws `IoError`, as do the calls below, which calls the source by `name`.
  static std::unique_ptr<Decompressor> open(std::string_view head, Stream rest, std::string name);

  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  /// Fewer than `count` bytes only if it is then `starved`.
  std::size_t read(char* buffer, std::size_t count);
  /// Has it given all that the source has had so far?
  bool starved() const { return starved_; }
  /// Says that the source has ended, which it must not do inside a member or frame.
  void finish() const;

  std::uint64_t consumed() const { return consumed_; }
  std::uint64_t produced() const { return produced_; }

 protected:
  struct Step {
    std::size_t consumed;
    std::size_t produced;
    bool ends_member;
  };

  explicit Decompressor(std::string_view format) : format_(format) {}

  /// One call of the library. `input` is not empty between members.
  virtual Step step(std::string_view input, char* buffer, std::size_t count) = 0;

  bool between_members() const { return between_members_; }
  [[noreturn]] void throw_damaged(std::string_view cause) const;
  [[noreturn]] void throw_trailing_bytes() const;
  [[noreturn]] void throw_because(std::string_view reason) const;

 private:
  std::string_view format_;
  std::string name_;
  Stream source_;
  std::string buffer_;
  std::string_view input_;  // What is left of `buffer_`.
  std::uint64_t consumed_ = 0;
  std::uint64_t produced_ = 0;
  std::uint64_t members_end_ = 0;  // In the source.
  bool between_members_ = false;
  bool starved_ = false;
};

}  // namespace rowcall::detail
