// `_native.Table`.
#pragma once

#include <pybind11/pybind11.h>

#include <rowcall/schema.hpp>

namespace rowcall::python {

namespace py = pybind11;

/// Name, type, nullable, scale and utc, for each column.
py::list describe_columns(const TableSchema& schema);

void bind_table(py::module_& module);

}  // namespace rowcall::python
