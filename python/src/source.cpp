#include "source.hpp"

#include <pybind11/pybind11.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "gil.hpp"

namespace rowcall::python {

HeldSource::HeldSource(py::object source) : object_(std::move(source)) {
  if (PyUnicode_Check(object_.ptr())) {
    PyObject* encoded = nullptr;
    if (PyUnicode_FSConverter(object_.ptr(), &encoded) == 0) throw py::error_already_set();
    source_ = std::filesystem::path{std::string{py::reinterpret_steal<py::bytes>(encoded)}};
  } else if (PyObject_CheckBuffer(object_.ptr()) != 0) {
    if (PyObject_GetBuffer(object_.ptr(), &buffer_, PyBUF_SIMPLE) != 0) throw py::error_already_set();
    source_ = Bytes{{static_cast<const char*>(buffer_.buf), static_cast<std::size_t>(buffer_.len)}};
  } else {
    source_ = Stream{[this](char* buffer, std::size_t size) { return read(buffer, size); }};
  }
}

// The bytes are copied: a view of the engine's buffer, as `readinto` takes, could be kept after it is freed.
std::size_t HeldSource::read(char* buffer, std::size_t size) const {
  const GilHeld held;
  const py::bytes piece = object_(size);
  const std::string_view bytes = piece;
  if (bytes.size() > size) throw py::value_error("the source's read() gave more bytes than it was asked for");
  std::ranges::copy(bytes, buffer);
  return bytes.size();
}

}  // namespace rowcall::python
