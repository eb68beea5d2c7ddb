#include "drafts.hpp"

#include <pybind11/stl.h>

#include <optional>
#include <string>

#include <rowcall/draft/draft.hpp>
#include <rowcall/draft/infer.hpp>

#include "draft/description.hpp"
#include "gil.hpp"
#include "listener.hpp"
#include "source.hpp"

namespace rowcall::python {
namespace {

/// Calls `import` with all the bytes of the source, and without the GIL.
template <class Import>
Draft imported(const py::object& source, Import import) {
  const HeldSource held{source};
  const GilReleased released;
  return import(detail::read_description(held.get()));
}

}  // namespace

void bind_drafts(py::module_& module) {
  py::class_<Draft>(module, "Draft")
      .def_property_readonly("json", [](const Draft& draft) { return to_json(draft.spec); })
      .def_readonly("notes", &Draft::notes)
      .def_readonly("loads", &Draft::loads)
      .def_readonly("fits", &Draft::fits);

  module.def("infer", [](const py::object& source, const std::optional<std::string>& encoding) {
    const HeldSource held{source};
    Listener listener{py::none()};
    const GilReleased released;
    return infer_layout(held.get(),
                        {.encoding = encoding, .threads = 0, .on_block = [&] { listener.between_blocks(0); }});
  });
}

}  // namespace rowcall::python
