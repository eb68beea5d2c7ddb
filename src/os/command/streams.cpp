#include "os/command/streams.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include <rowcall/errors.hpp>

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

std::optional<FileIdentity> identity_in(const FileStatus& status) {
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

}  // namespace

void prepare_streams() {
  // As errors from `write`, these let the command clean up and give its own status.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A file opened later must not take the place of a closed standard stream. Opened the wrong way, these still fail.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(descriptor, F_GETFD) < 0) ::open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void throw_io_error(std::string_view action, std::string_view name) {
  const std::error_code cause(errno, std::generic_category());
  throw IoError(fmt::format("cannot {} {}", action, name), cause);
}

std::size_t read_standard_input(char* buffer, std::size_t size) {
  const ssize_t count = patiently(STDIN_FILENO, POLLIN, [&] { return ::read(STDIN_FILENO, buffer, size); });
  if (count < 0) throw_io_error("read", "standard input");
  return static_cast<std::size_t>(count);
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

std::optional<FileIdentity> identity_of(const std::filesystem::path& path) {
  FileStatus status{};
  return ::stat(path.c_str(), &status) == 0 ? identity_in(status) : std::nullopt;
}

std::optional<FileIdentity> identity_of(StandardStream stream) {
  FileStatus status{};
  return ::fstat(stream, &status) == 0 ? identity_in(status) : std::nullopt;
}

bool is_terminal(StandardStream stream) { return ::isatty(stream) == 1; }

std::size_t terminal_columns(StandardStream stream) {
  winsize size{};
  return ::ioctl(stream, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

}  // namespace rowcall::cli
