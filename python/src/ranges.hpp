// Splitting a source, reading one of its ranges, and joining their reports.
#pragma once

#include <pybind11/pybind11.h>

namespace rowcall::python {

void bind_ranges(pybind11::module_& module);

}  // namespace rowcall::python
