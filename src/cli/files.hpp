// The command's input.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <rowcall/errors.hpp>
#include <rowcall/reader.hpp>

#include "os/command/streams.hpp"

namespace rowcall::cli {

inline constexpr std::string_view standard_input = "-";

/// The input is not there, which a scheduler wants to tell from other I/O errors.
class NoFile : public IoError {
 public:
  using IoError::IoError;
};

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
  bool has_identity(const std::optional<FileIdentity>& identity) const;

  std::string argument_;
};

}  // namespace rowcall::cli
