// A Python object as the engine's source.
#pragma once

#include <pybind11/pytypes.h>

#include <rowcall/reader.hpp>

namespace rowcall::python {

namespace py = pybind11;

/// Keeps the object alive, and its bytes in place. It is made and destroyed with the GIL, and must outlive the reader.
class HeldSource {
 public:
  /// `source` is a path as `str`, has the buffer protocol, or else is a function that reads up to so many bytes.
  explicit HeldSource(py::object source);
  HeldSource(const HeldSource&) = delete;
  HeldSource& operator=(const HeldSource&) = delete;
  ~HeldSource() { PyBuffer_Release(&buffer_); }

  const Source& get() const { return source_; }

 private:
  std::size_t read(char* buffer, std::size_t size) const;

  py::object object_;
  Py_buffer buffer_{};
  Source source_;
};

/// Is it the path of a regular file that takes only microseconds to read, even if it is compressed?
bool is_small_file(const py::str& path);

}  // namespace rowcall::python
