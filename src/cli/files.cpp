#include "cli/files.hpp"

#include <system_error>
#include <utility>

namespace rowcall::cli {

Input::Input(std::string argument) : argument_(std::move(argument)) {
  std::error_code cause;
  if (argument_ != standard_input &&
      std::filesystem::status(argument_, cause).type() == std::filesystem::file_type::not_found) {
    throw NoFile("cannot open " + argument_, cause);
  }
}

Source Input::source() const {
  if (argument_ == standard_input) return Stream{read_standard_input};
  return std::filesystem::path(argument_);
}

bool Input::is(const std::filesystem::path& path) const { return has_identity(identity_of(path)); }

bool Input::is_standard_output() const { return has_identity(identity_of(stdout_descriptor)); }

bool Input::has_identity(const std::optional<FileIdentity>& identity) const {
  return identity && identity == (argument_ == standard_input ? identity_of(stdin_descriptor) : identity_of(argument_));
}

}  // namespace rowcall::cli
