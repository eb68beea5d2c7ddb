// `_native.Report`, and the drawing of text that the command shares.
#pragma once

#include <pybind11/pybind11.h>

namespace rowcall::python {

namespace py = pybind11;

void bind_report(py::module_& module);
void bind_drawing(py::module_& module);

}  // namespace rowcall::python
