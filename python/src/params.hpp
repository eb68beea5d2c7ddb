// Python values as the text of a layout's params.
#pragma once

#include <pybind11/pytypes.h>

#include <string>

#include <rowcall/layout.hpp>

namespace rowcall::python {

namespace py = pybind11;

/// The engine reads a param by the layout's marks and formats, under which `1.234` may be a thousand and more. This
/// gives text that it reads as `value`, whose usual spelling is `plain`; or throws `UsageError`.
std::string spell_param(const Layout& layout, const std::string& name, const std::string& plain,
                        const py::object& value);

}  // namespace rowcall::python
