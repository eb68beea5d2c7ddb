// Lets any thread learn of Ctrl-C. Only the Python package uses it, where Python tells just the main thread.
#pragma once

namespace rowcall::detail {

/// While one lives, SIGINT is noted on its way to the process's own handler. If there is none, nothing changes.
class InterruptWatch {
 public:
  InterruptWatch();
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  ~InterruptWatch();

  /// Since it was made.
  bool heard() const;

 private:
  unsigned heard_before_;
};

}  // namespace rowcall::detail
