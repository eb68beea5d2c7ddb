#include "reports.hpp"

#include <pybind11/stl.h>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <rowcall/report.hpp>

#include "output/messages.hpp"
#include "output/report_json.hpp"
#include "output/screen.hpp"

namespace rowcall::python {
namespace {

py::list rendered(const Report& report) {
  py::list texts;
  for (const Problem& problem : report.problems) texts.append(detail::render(problem, report.name));
  return texts;
}

py::list excerpts(const Report& report) {
  constexpr std::size_t columns = 90;
  py::list parts;
  for (const Problem& problem : report.problems) {
    const auto [before, place, after] = detail::window_of(problem.excerpt, columns);
    parts.append(py::make_tuple(before, place, after));
  }
  return parts;
}

Report renamed(Report report, std::string name) {
  report.name = std::move(name);
  return report;
}

std::string draw_grid(const std::vector<std::vector<std::string>>& rows, const std::vector<bool>& to_right,
                      std::size_t columns) {
  std::vector<std::vector<detail::GridCell>> grid;
  for (const auto& row : rows) {
    auto& cells = grid.emplace_back();
    for (std::size_t i = 0; i < to_right.size(); ++i) cells.push_back({.text = row.at(i), .to_right = to_right[i]});
  }
  return detail::draw_wrapped_grid(grid, {.columns = columns});
}

}  // namespace

void bind_report(py::module_& module) {
  py::class_<Report>(module, "Report")
      .def_readonly("ok", &Report::ok)
      .def_property_readonly("json", &detail::to_json)
      .def_property_readonly("verdict", [](const Report& report) { return detail::verdict(report, report.name); })
      .def_property_readonly("text", [](const Report& report) { return detail::render_problems(report, report.name); })
      .def_property_readonly("rendered", &rendered)
      .def_property_readonly("excerpts", &excerpts)
      .def_property_readonly("receipt", [](const Report& report) { return py::bytes(report.receipt); })
      .def("renamed", &renamed);
}

void bind_drawing(py::module_& module) {
  module.def("visible", &detail::visible_start);
  module.def("draw_grid", &draw_grid);
}

}  // namespace rowcall::python
