// Lets any thread learn of Ctrl-C. Python tells just the main thread. It is in the module, and not in the library.
#pragma once

namespace rowcall::detail {

/// While one is open, SIGINT is noted on its way to the process's own handler. If there is none, nothing changes.
class InterruptWatch {
 public:
  InterruptWatch();
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  ~InterruptWatch() { close(); }

  /// Since it was made.
  bool heard() const;
  /// The last to close puts the process's own handler back.
  void close();

 private:
  unsigned heard_before_;
  bool open_ = true;
};

}  // namespace rowcall::detail
