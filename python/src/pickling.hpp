// A table as plain Python values, and back.
#pragma once

#include <pybind11/pytypes.h>

#include "output/arrow_table.hpp"

namespace rowcall::python {

namespace py = pybind11;

py::tuple state_of(const detail::ArrowTable& table);

/// Like any pickle, the state is trusted: only the sizes of its buffers are checked.
detail::ArrowTable restore_table(const py::tuple& state);

}  // namespace rowcall::python
