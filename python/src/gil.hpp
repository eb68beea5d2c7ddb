// Letting other Python threads run while the engine does, and hearing Ctrl-C.
#pragma once

#include <pybind11/pytypes.h>

#include <chrono>
#include <thread>

namespace rowcall::python {

namespace py = pybind11;

/// At exit, Python before 3.14 ends a daemon thread that asks for the GIL by unwinding it, which in a destructor
/// aborts the process. Such a thread waits here instead, as it does in later versions.
template <class Take>
auto take_gil(Take take) noexcept {
  try {
    return take();
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours{1});
  }
}

class GilReleased {
 public:
  GilReleased() : state_(PyEval_SaveThread()) {}
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased() {
    take_gil([this] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_;
};

class GilHeld {
 public:
  GilHeld() : state_(take_gil([] { return PyGILState_Ensure(); })) {}
  GilHeld(const GilHeld&) = delete;
  GilHeld& operator=(const GilHeld&) = delete;
  ~GilHeld() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

/// Runs Python's signal handlers, and throws what they raise. Needs the GIL.
inline void hear_signals() {
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

}  // namespace rowcall::python
