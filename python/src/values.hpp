// Cells as Python objects. A `PyObject*` result is a new reference, or null with Python's error set.
#pragma once

#include <pybind11/pytypes.h>

#include <cstdint>
#include <string_view>

#include <rowcall/types.hpp>

namespace rowcall::python {

namespace py = pybind11;

/// Call once, when the module loads.
void import_value_types();

PyObject* new_text(std::string_view utf8);
PyObject* new_date(std::int32_t days);
PyObject* new_time(std::int64_t micros);
PyObject* new_datetime(std::int64_t micros, bool utc);

/// `Decimal` of 10^-scale.
py::object decimal_unit(int scale);

/// `unscaled * unit`, which takes half the time of reading a `Decimal` from text. Only within an `ExactDecimals`.
PyObject* new_decimal(Int128 unscaled, PyObject* unit);

/// While it lives, the thread's decimal context is one that rounds nothing, whatever the caller has set.
class ExactDecimals {
 public:
  ExactDecimals();
  ExactDecimals(const ExactDecimals&) = delete;
  ExactDecimals& operator=(const ExactDecimals&) = delete;
  ~ExactDecimals();

 private:
  py::object callers_context_;
};

/// Takes a new reference, or throws the error that came in its place.
inline py::object checked(PyObject* object) {
  if (object == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(object);
}

}  // namespace rowcall::python
