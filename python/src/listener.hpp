// What happens in Python between the blocks of a long call.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <cstdint>

#include "gil.hpp"

namespace rowcall::python {

/// Hears Ctrl-C and tells of progress. It takes the GIL only now and then: beside a busy thread that costs 5 ms.
class Listener {
 public:
  explicit Listener(py::handle watch) : watch_(watch) {}

  /// With the GIL or without.
  void between_blocks(std::uint64_t done) {
    done_ = done;
    if (Clock::now() < due_) return;
    const GilHeld held;
    hear_signals();
    tell();
    due_ = Clock::now() + interval;
  }

  /// Needs the GIL.
  void tell() const {
    if (!watch_.is_none()) watch_(done_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds interval{50};
  py::handle watch_;
  std::uint64_t done_ = 0;
  Clock::time_point due_ = Clock::now() + interval;
};

}  // namespace rowcall::python
