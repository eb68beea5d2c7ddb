// The command's standard streams and open files. This folder is no part of the library, which leaves a process alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace rowcall::cli {

enum StandardStream : int { stdin_descriptor, stdout_descriptor, stderr_descriptor };

/// Called first. Makes a closed pipe, a full quota or a closed standard stream an ordinary error.
void prepare_streams();

/// With the cause that `errno` holds.
[[noreturn]] void throw_io_error(std::string_view action, std::string_view name);

/// Up to `size` bytes; 0 at the end. Throws `IoError`.
std::size_t read_standard_input(char* buffer, std::size_t size);

/// Writes without a buffer, as all text comes in large pieces. It does not own its descriptor.
struct Output {
  int descriptor = -1;
  std::string label;

  /// Throws `IoError`.
  void write(std::string_view bytes) const;
};

Output standard_output();

/// There is nowhere to report that this failed.
void write_to_standard_error(std::string_view text) noexcept;

/// The same for a regular file by whatever name.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  bool operator==(const FileIdentity&) const = default;
};

/// Nothing unless it is a regular file.
std::optional<FileIdentity> identity_of(const std::filesystem::path& path);
std::optional<FileIdentity> identity_of(StandardStream stream);

bool is_terminal(StandardStream stream);
/// 0 if it is no terminal, or does not say.
std::size_t terminal_columns(StandardStream stream);

}  // namespace rowcall::cli
