#include "ranges.hpp"

#include <pybind11/stl.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <rowcall/split.hpp>

#include "reads.hpp"
#include "source.hpp"

namespace rowcall::python {

void bind_ranges(py::module_& module) {
  module.def("split", [](const Layout& layout, const py::object& source, const Options& options,
                         const py::object& watch, std::uint64_t split_bytes) {
    Split found = python::split(layout, source, options, watch, split_bytes);
    py::list ranges;
    for (const Range& range : found.ranges)
      ranges.append(py::make_tuple(range.begin, range.end, py::bytes(range.state)));
    return py::make_tuple(ranges, std::move(found.report));
  });
  module.def("can_split", [](const py::object& source) { return can_split(HeldSource{source}.get()); });
  module.def("with_range", [](Options options, std::uint64_t begin, std::uint64_t end, std::string state) {
    options.range = Range{begin, end, std::move(state)};
    return options;
  });
  module.def("join_reports", [](const std::vector<std::string>& receipts) { return join_reports(receipts); });
}

}  // namespace rowcall::python
