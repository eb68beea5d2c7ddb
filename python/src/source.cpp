#include "source.hpp"

#include <pybind11/pybind11.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "gil.hpp"

namespace rowcall::python {
namespace {

std::filesystem::path path_of(py::handle text) {
  PyObject* encoded = nullptr;
  if (PyUnicode_FSConverter(text.ptr(), &encoded) == 0) throw py::error_already_set();
  return std::string{py::reinterpret_steal<py::bytes>(encoded)};
}

}  // namespace

bool is_small_file(const py::str& path) {
  constexpr std::uintmax_t small_bytes = 64 << 10;
  const std::filesystem::path file = path_of(path);
  const GilReleased released;
  std::error_code not_regular;
  return std::filesystem::file_size(file, not_regular) < small_bytes && !not_regular;
}

HeldSource::HeldSource(py::object source) : object_(std::move(source)) {
  if (PyUnicode_Check(object_.ptr())) {
    source_ = path_of(object_);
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
