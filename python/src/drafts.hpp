// The binding of `infer` and the importers.
#pragma once

#include <pybind11/pybind11.h>

namespace rowcall::python {

void bind_drafts(pybind11::module_& module);

}  // namespace rowcall::python
