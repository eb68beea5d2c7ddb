#include "cli/terminal.hpp"

#include <fmt/format.h>

#include <cstdlib>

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

bool takes_escapes(StandardStream stream) { return is_terminal(stream) && environment("TERM") != "dumb"; }

std::string describe(Progress progress, double seconds) {
  const double done = static_cast<double>(progress.done) / 1e6;
  const double total = static_cast<double>(progress.total) / 1e6;
  if (progress.total == 0 || progress.done == 0) return fmt::format(": {:.1f} MB, {:.1f} MB/s", done, done / seconds);
  return fmt::format(": {:.0f}% of {:.1f} MB, {:.0f} s left", 100 * done / total, total,
                     seconds * (total - done) / done);
}

}  // namespace

detail::Screen screen_of(StandardStream stream) {
  detail::Screen screen{.colour = takes_escapes(stream) && environment("NO_COLOR").empty()};
  if (const std::size_t columns = terminal_columns(stream); columns != 0) screen.columns = columns;
  return screen;
}

ProgressLine::ProgressLine(std::string_view label, bool rows_on_standard_output)
    : label_(label),
      wanted_(takes_escapes(stderr_descriptor) && !(rows_on_standard_output && is_terminal(stdout_descriptor))),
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
  write_to_standard_error(std::string(wipe_line) + detail::visible_end(text, screen_of(stderr_descriptor).columns - 1));
  drawn_ = true;
  due_ = now + period;
  return batch;
}

}  // namespace rowcall::cli
