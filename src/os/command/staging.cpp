#include "os/command/staging.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include <rowcall/errors.hpp>

namespace rowcall::cli {

namespace fs = std::filesystem;

namespace {

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP};

// Before the umask.
constexpr mode_t file_mode = 0666;
constexpr mode_t folder_mode = 0777;

/// What the signal handler cleans up.
std::atomic<const Staging*> current{nullptr};

/// Keeps the handler from running while the lists that it reads change, or while only some files are published.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t held;
    sigemptyset(&held);
    for (const int number : ending_signals) sigaddset(&held, number);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

}  // namespace

Staging::Staging(fs::path folder, std::vector<std::string> names)
    : folder_(std::move(folder)), names_(std::move(names)) {
  const SignalsHeld held;
  try {
    create();
  } catch (...) {
    discard();
    throw;
  }
  current = this;
  for (const int number : ending_signals) {
    if (std::signal(number, on_signal) == SIG_IGN) std::signal(number, SIG_IGN);  // As under nohup.
  }
}

Staging::~Staging() {
  const SignalsHeld held;
  current = nullptr;
  discard();
}

void Staging::make_folder(const fs::path& folder) {
  if (folder.empty() || is_folder(folder)) return;
  make_folder(folder.parent_path());
  if (::mkdir(folder.c_str(), folder_mode) == 0) {
    made_folders_.push_back(folder);
  } else if (errno != EEXIST || !is_folder(folder)) {
    throw_io_error("make the folder", folder.native());
  }
}

void Staging::create() {
  make_folder(folder_);
  std::string hidden = folder_ / ".rowcall-XXXXXX";
  if (::mkdtemp(hidden.data()) == nullptr) throw_io_error("write in", folder_.native());
  made_folders_.emplace_back(hidden);
  for (const std::string& name : names_) {
    const fs::path target = folder_ / name;
    // Found now, since a rename that fails would leave only some files published.
    if (is_folder(target)) {
      throw IoError("cannot write " + target.native(), std::make_error_code(std::errc::is_a_directory));
    }
    // O_EXCL also catches two names that the file system takes for one.
    const fs::path& path = staged_.emplace_back(fs::path(hidden) / name);
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file_mode);
    if (descriptor < 0) throw_io_error("write", target.native());
    outputs_.push_back({descriptor, target.native()});
    // A private file must not become public by being replaced.
    std::error_code ignored;
    if (const auto old = fs::status(target, ignored); fs::is_regular_file(old)) {
      fs::permissions(path, old.permissions() & fs::perms::all, ignored);
    }
  }
}

void Staging::publish(const std::vector<bool>& wanted) {
  for (Output& output : outputs_) {
    if (::close(std::exchange(output.descriptor, -1)) != 0) throw_io_error("write", output.label);
  }
  const SignalsHeld held;
  for (std::size_t file = 0; file < names_.size(); ++file) {
    const fs::path target = folder_ / names_[file];
    if (wanted[file]) {
      if (std::rename(staged_[file].c_str(), target.c_str()) != 0) throw_io_error("write", target.native());
    } else if (::unlink(target.c_str()) != 0 && errno != ENOENT) {
      throw_io_error("remove", target.native());
    }
  }
}

void Staging::discard() noexcept {
  for (const Output& output : outputs_) {
    if (output.descriptor >= 0) ::close(output.descriptor);
  }
  remove_leftovers();
}

/// Safe in a signal handler. A folder that holds published files is not empty, and so it stays.
void Staging::remove_leftovers() const noexcept {
  for (const fs::path& path : staged_) ::unlink(path.c_str());
  for (auto folder = made_folders_.rbegin(); folder != made_folders_.rend(); ++folder) ::rmdir(folder->c_str());
}

void Staging::on_signal(int number) {
  if (const Staging* staging = current) staging->remove_leftovers();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace rowcall::cli
