// `rowcall._native`, which only the package uses. `_native.pyi` describes it.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <exception>
#include <memory>
#include <string>
#include <utility>

#include <rowcall/catalog.hpp>
#include <rowcall/errors.hpp>
#include <rowcall/limits.hpp>

#include "drafts.hpp"
#include "os/python/interrupts.hpp"
#include "output/table_files.hpp"
#include "params.hpp"
#include "ranges.hpp"
#include "reads.hpp"
#include "reports.hpp"
#include "selector.hpp"
#include "tables.hpp"
#include "values.hpp"

namespace rowcall::python {
namespace {

using detail::ArrowTable;

/// A message may quote a path, which need not be UTF-8.
py::object lenient_text(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace"));
}

void set_error(const py::object& error) { PyErr_SetObject(py::type::handle_of(error).ptr(), error.ptr()); }

void translate(std::exception_ptr thrown) {
  const auto ours = [](const char* name) -> py::object { return py::module_::import("rowcall._errors").attr(name); };
  try {
    if (thrown) std::rethrow_exception(std::move(thrown));
  } catch (const LayoutError& error) {
    set_error(ours("LayoutError")(lenient_text(error.what()), lenient_text(error.path())));
  } catch (const IoError& error) {
    const py::handle os_error = PyExc_OSError;  // Given a number, it makes the right subclass.
    const py::object message = lenient_text(error.what());
    set_error(error.code() ? os_error(error.code().value(), message) : os_error(message));
  } catch (const UsageError& error) {
    set_error(py::handle{PyExc_ValueError}(lenient_text(error.what())));
  } catch (const Error& error) {
    set_error(ours("Error")(lenient_text(error.what())));
  }
}

Options make_options(std::size_t threads, std::optional<std::string> name, std::map<std::string, std::string> params,
                     std::optional<std::string> encoding, std::optional<std::int64_t> as_of,
                     const std::map<std::string, std::string>& levels) {
  Options options{threads, std::move(name), std::move(params), std::move(encoding)};
  if (as_of) options.as_of = DateTime{*as_of};
  for (const auto& [check_name, wanted] : levels) {
    for (const Level level : {Level::error, Level::warn, Level::off}) {
      if (wanted == name_of(level)) options.levels[check_name] = level;
    }
    if (!options.levels.contains(check_name)) {
      throw UsageError("the level of " + check_name + R"( must be "error", "warn" or "off", not ")" + wanted + '"');
    }
  }
  return options;
}

void bind_layout(py::module_& module) {
  py::class_<Layout>(module, "Layout")
      .def(py::init(&Layout::from_json))
      .def("spell_param", &spell_param)
      .def("file_stems", &detail::file_stems)
      .def("empty_table",
           [](const Layout& layout, std::size_t index) {
             return ArrowTable{std::make_shared<const TableSchema>(layout.tables().at(index)), nullptr, {}};
           })
      .def("find_table",
           [](const Layout& layout, std::string_view record) { return detail::find_table(layout.tables(), record); })
      .def("tables", [](const Layout& layout) {
        py::list tables;
        for (const TableSchema& table : layout.tables())
          tables.append(py::make_tuple(table.name, describe_columns(table)));
        return tables;
      });
  module.attr("max_layout_bytes") = max_layout_bytes;
  module.def("builtin_layout_names", &builtin_layout_names);
  module.def("builtin_layout_text", &builtin_layout_text);
  py::class_<Options>(module, "Options").def(py::init(&make_options));
}

/// Tables become Python objects only when they are asked for.
void bind_result(py::module_& module) {
  using detail::ArrowResult;
  py::class_<ArrowResult>(module, "Result")
      .def("ok", [](const ArrowResult& result) { return result.report.ok; })
      .def("report", [](const ArrowResult& result) { return result.report; })
      .def("table", [](const ArrowResult& result, std::size_t index) { return result.tables.at(index); });
}

void bind_reads(py::module_& module) {
  module.def("check", &check).def("parse", &parse);
  module.def("read", &read, py::arg("layout"), py::arg("source"), py::arg("options"), py::arg("watch"),
             py::arg("max_held_rejects") = py::none());
  module.def("is_small_file", &is_small_file);
  using detail::InterruptWatch;
  py::class_<InterruptWatch>(module, "InterruptWatch")
      .def(py::init())
      .def("heard", &InterruptWatch::heard)
      .def("close", &InterruptWatch::close);
  py::class_<Cursor>(module, "Cursor")
      .def(py::init([](const Layout& layout, const py::object& source, const Options& options, bool rejects) {
        return std::make_unique<Cursor>(layout, source, options, Wants{.rejects = rejects});
      }))
      .def("next",
           [](Cursor& cursor) -> py::object {
             detail::ArrowBatch* const batch = cursor.next();
             if (batch == nullptr) return py::none();
             py::list tables;
             for (ArrowTable& table : batch->tables) {
               tables.append(table.chunks.empty() ? py::none() : py::cast(std::move(table)));
             }
             return tables;
           })
      .def("empty_tables", &Cursor::empty_tables)
      .def("bytes_done", &Cursor::bytes_done)
      .def("is_failing", &Cursor::is_failing)
      .def("finish", &Cursor::finish);
}

}  // namespace
}  // namespace rowcall::python

PYBIND11_MODULE(_native, module) {
  using namespace rowcall::python;
  import_value_types();
  py::register_local_exception_translator(translate);
  bind_layout(module);
  bind_table(module);
  bind_report(module);
  bind_drawing(module);
  bind_result(module);
  bind_reads(module);
  bind_ranges(module);
  bind_selector(module);
  bind_drafts(module);
}
