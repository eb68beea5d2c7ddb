// The binding of `FileSelector`.
#pragma once

#include <pybind11/pybind11.h>

namespace rowcall::python {

void bind_selector(pybind11::module_& module);

}  // namespace rowcall::python
