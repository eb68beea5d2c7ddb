// A file that is open for reading. It is never mapped: one that shrinks under a mapping kills the process.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>

namespace rowcall::detail {

class InputFile {
 public:
  /// Throws `IoError`, as do the reads.
  explicit InputFile(const std::filesystem::path& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// When it was opened. 0 for a pipe or a device, which can only be `read` in order.
  std::uint64_t size() const { return size_; }

  /// Up to `count` bytes; 0 at the end.
  std::size_t read(char* buffer, std::size_t count) const;

  /// Exactly `count` bytes. Any thread may call it.
  void read_at(std::uint64_t offset, char* buffer, std::size_t count) const;

  /// Throws if the file goes on past `size`.
  void check_not_grown() const;

 private:
  std::size_t read_some_at(std::uint64_t offset, char* buffer, std::size_t count) const;

  std::string name_;
  int descriptor_;
  std::uint64_t size_ = 0;
};

}  // namespace rowcall::detail
