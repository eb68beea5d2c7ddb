#include "os/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include <rowcall/errors.hpp>

namespace rowcall::detail {
namespace {

template <class Call>
auto checked(const char* action, const std::string& name, Call call) {
  for (;;) {
    const auto result = call();
    if (result >= 0) return result;
    const std::error_code code(errno, std::generic_category());
    if (code != std::errc::interrupted) throw IoError(action + name, code);
  }
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path.string()),
      descriptor_(checked("cannot open ", name_, [&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC); })) {
  struct stat status{};
  // Files under /proc and /sys are regular, but hold no blocks and misstate their size.
  if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) && status.st_blocks > 0) {
    size_ = static_cast<std::uint64_t>(status.st_size);
  }
}

InputFile::~InputFile() { ::close(descriptor_); }

std::size_t InputFile::read(char* buffer, std::size_t count) const {
  return static_cast<std::size_t>(checked("cannot read ", name_, [&] { return ::read(descriptor_, buffer, count); }));
}

std::size_t InputFile::read_some_at(std::uint64_t offset, char* buffer, std::size_t count) const {
  return static_cast<std::size_t>(
      checked("cannot read ", name_, [&] { return ::pread(descriptor_, buffer, count, static_cast<off_t>(offset)); }));
}

void InputFile::read_at(std::uint64_t offset, char* buffer, std::size_t count) const {
  for (std::size_t done = 0; done < count;) {
    const std::size_t got = read_some_at(offset + done, buffer + done, count - done);
    if (got == 0) throw IoError(name_ + " shrank while it was being read");
    done += got;
  }
}

void InputFile::check_not_grown() const {
  char byte = 0;
  if (read_some_at(size_, &byte, 1) != 0) throw IoError(name_ + " grew while it was being read");
}

}  // namespace rowcall::detail
