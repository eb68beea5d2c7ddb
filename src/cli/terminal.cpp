#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "cli/files.hpp"

namespace rowcall::cli {

namespace {

using namespace std::chrono_literals;

constexpr auto first_delay = 500ms;
constexpr auto period = 100ms;
constexpr std::string_view wipe_line = "\r\x1B[K";

std::string_view environment(const char* name) {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment.
  return value == nullptr ? "" : value;
}

bool takes_escapes(int descriptor) { return ::isatty(descriptor) == 1 && environment("TERM") != "dumb"; }

std::string describe(Progress progress, double seconds) {
  const double done = static_cast<double>(progress.done) / 1e6;
  const double total = static_cast<double>(progress.total) / 1e6;
  if (progress.total == 0 || progress.done == 0) return fmt::format(": {:.1f} MB, {:.1f} MB/s", done, done / seconds);
  return fmt::format(": {:.0f}% of {:.1f} MB, {:.0f} s left", 100 * done / total, total,
                     seconds * (total - done) / done);
}

}  // namespace

detail::Screen screen_of(int descriptor) {
  detail::Screen screen{.colour = takes_escapes(descriptor) && environment("NO_COLOR").empty()};
  winsize size{};
  if (::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col != 0) screen.columns = size.ws_col;
  return screen;
}

ProgressLine::ProgressLine(std::string_view label, bool rows_on_standard_output)
    : label_(label),
      wanted_(takes_escapes(STDERR_FILENO) && !(rows_on_standard_output && ::isatty(STDOUT_FILENO) == 1)),
      due_(start_ + first_delay) {}

ProgressLine::~ProgressLine() {
  if (drawn_) write_to_standard_error(wipe_line);
}

const Batch* ProgressLine::next(Reader& reader) {
  const Batch* const batch = reader.next();
  if (!wanted_ || batch == nullptr || Clock::now() < due_) return batch;
  const Clock::time_point now = Clock::now();
  const std::string text = label_ + describe(reader.progress(), std::chrono::duration<double>(now - start_).count());
  // A line that wrapped could not be wiped.
  write_to_standard_error(std::string(wipe_line) + detail::visible_end(text, screen_of(STDERR_FILENO).columns - 1));
  drawn_ = true;
  due_ = now + period;
  return batch;
}

}  // namespace rowcall::cli
