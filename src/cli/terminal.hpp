// What the command does only for a person at a terminal: colour, fitting the width, and progress.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include <rowcall/reader.hpp>

#include "os/command/streams.hpp"
#include "output/screen.hpp"

namespace rowcall::cli {

/// No colour in a pipe, under `NO_COLOR`, or on a terminal that is `dumb`.
detail::Screen screen_of(StandardStream stream);

/// One line on standard error, if that is a terminal and the read has lasted a while. It is wiped at the end.
class ProgressLine {
 public:
  /// With `rows_on_standard_output`, it keeps out of their way if they too go to a terminal.
  explicit ProgressLine(std::string_view label, bool rows_on_standard_output = false);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// The reader's next batch.
  const Batch* next(Reader& reader);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool wanted_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_;
};

}  // namespace rowcall::cli
