#include "selector.hpp"

#include <pybind11/stl.h>

#include <rowcall/file_selector.hpp>
#include <rowcall/values/format.hpp>

#include "values.hpp"

namespace rowcall::python {
namespace {

using Micros = std::optional<std::int64_t>;

struct ToPython {
  bool utc;

  py::object operator()(std::monostate /*null*/) const { return py::none(); }
  py::object operator()(Date date) const { return checked(new_date(date.days)); }
  py::object operator()(Time time) const { return checked(new_time(time.micros)); }
  py::object operator()(DateTime moment) const { return checked(new_datetime(moment.micros, utc)); }
  py::object operator()(Decimal number) const {
    return py::module_::import("decimal").attr("Decimal")(to_string(number));
  }
  py::object operator()(const auto& plain) const { return py::cast(plain); }
};

py::object match(const FileSelector& selector, std::string_view name) {
  const auto values = selector.match(name);
  if (!values) return py::none();
  py::dict captures;
  for (std::size_t index = 0; index < values->size(); ++index) {
    const ColumnSchema& capture = selector.captures()[index];
    captures[py::str(capture.name)] = std::visit(ToPython{capture.type.utc}, (*values)[index]);
  }
  return captures;
}

bool selects(const FileSelector& selector, std::string_view name, Micros created, Micros modified, Micros accessed,
             std::optional<std::int64_t> size, std::optional<bool> read_only, std::int64_t now) {
  const auto moment = [](Micros micros) { return micros ? std::optional{DateTime{*micros}} : std::nullopt; };
  return selector.selects(name, {moment(created), moment(modified), moment(accessed), size, read_only}, {now});
}

py::dict capture_types(const FileSelector& selector) {
  py::dict types;
  for (const ColumnSchema& capture : selector.captures()) types[py::str(capture.name)] = name_of(capture.type.kind);
  return types;
}

}  // namespace

void bind_selector(py::module_& module) {
  py::class_<FileSelector>(module, "FileSelector")
      .def(py::init<const Layout&, std::optional<std::string_view>>())
      .def("captures", &capture_types)
      .def("inputs", &FileSelector::inputs)
      .def("match", &match)
      .def("selects", &selects);
}

}  // namespace rowcall::python
