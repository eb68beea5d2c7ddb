#include "cli/files.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

namespace rowcall::cli {

namespace {

using FileStatus = struct stat;

/// Repeats a read or write that was interrupted, or whose descriptor was left non-blocking by its other user.
template <class Transfer>
ssize_t patiently(int descriptor, short readiness, Transfer transfer) {
  for (;;) {
    const ssize_t count = transfer();
    if (count >= 0 || (errno != EINTR && errno != EAGAIN)) return count;
    pollfd waiting{descriptor, readiness, 0};
    ::poll(&waiting, 1, -1);
  }
}

std::size_t read_standard_input(char* buffer, std::size_t size) {
  const ssize_t count = patiently(STDIN_FILENO, POLLIN, [&] { return ::read(STDIN_FILENO, buffer, size); });
  if (count < 0) throw_io_error("read", "standard input");
  return static_cast<std::size_t>(count);
}

bool is_same_file(const std::string& argument, const FileStatus& other) {
  FileStatus own{};
  const int failed = argument == standard_input ? ::fstat(STDIN_FILENO, &own) : ::stat(argument.c_str(), &own);
  return failed == 0 && S_ISREG(own.st_mode) && own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

}  // namespace

void throw_io_error(std::string_view action, std::string_view name) {
  const std::error_code cause(errno, std::generic_category());
  throw IoError(fmt::format("cannot {} {}", action, name), cause);
}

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

bool Input::is(const std::filesystem::path& path) const {
  FileStatus other{};
  return ::stat(path.c_str(), &other) == 0 && is_same_file(argument_, other);
}

bool Input::is_standard_output() const {
  FileStatus other{};
  return ::fstat(STDOUT_FILENO, &other) == 0 && is_same_file(argument_, other);
}

void Output::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        patiently(descriptor, POLLOUT, [&] { return ::write(descriptor, bytes.data(), bytes.size()); });
    if (count < 0) throw_io_error("write", label);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
}

Output standard_output() { return {STDOUT_FILENO, "standard output"}; }

void write_to_standard_error(std::string_view text) noexcept {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

}  // namespace rowcall::cli
