// The four ways to read a source. Each takes a source as `HeldSource` does, and runs the engine without the GIL.
#pragma once

#include <pybind11/pytypes.h>

#include <optional>

#include <rowcall/reader.hpp>

#include "output/arrow_reader.hpp"
#include "source.hpp"

namespace rowcall::python {

Report check(const Layout& layout, const py::object& source, const Options& options);

detail::ArrowResult read(const Layout& layout, const py::object& source, const Options& options);

/// `functions` has a function or `None` for each of the layout's tables, and last for the rejects.
Report parse(const Layout& layout, const py::object& source, const Options& options, const py::list& functions);

/// A read that its caller drives, from one thread at a time.
class Cursor {
 public:
  Cursor(const Layout& layout, const py::object& source, const Options& options, Wants wants);

  /// As `ArrowReader::next`.
  detail::ArrowBatch* next();
  Report finish();

 private:
  HeldSource source_;
  std::optional<detail::ArrowReader> reader_;
};

}  // namespace rowcall::python
