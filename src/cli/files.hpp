// The command's input, and the places that it writes to.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <rowcall/errors.hpp>
#include <rowcall/reader.hpp>

namespace rowcall::cli {

inline constexpr std::string_view standard_input = "-";

/// The input is not there, which a scheduler wants to tell from other I/O errors.
class NoFile : public IoError {
 public:
  using IoError::IoError;
};

/// With the cause that `errno` holds.
[[noreturn]] void throw_io_error(std::string_view action, std::string_view name);

class Input {
 public:
  /// Throws `NoFile`.
  explicit Input(std::string argument);

  Source source() const;
  /// What messages call it.
  std::string_view label() const { return argument_ == standard_input ? std::string_view("<stdin>") : argument_; }

  /// Each says whether it is the same regular file, by whatever name.
  bool is(const std::filesystem::path& path) const;
  bool is_standard_output() const;

 private:
  std::string argument_;
};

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

}  // namespace rowcall::cli
