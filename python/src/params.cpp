#include "params.hpp"

#include <pybind11/pybind11.h>

#include <algorithm>
#include <vector>

#include <rowcall/errors.hpp>

#include "layout/plan.hpp"
#include "value/reading.hpp"

namespace rowcall::python {
namespace {

std::vector<std::string> spellings(const detail::Reading& reading, const std::string& plain, const py::object& value) {
  std::vector<std::string> texts{plain, plain};
  std::ranges::replace(texts.back(), '.', reading.number.decimal_mark != 0 ? reading.number.decimal_mark : ',');
  if (!py::hasattr(value, "strftime")) return texts;
  for (const std::string& format : reading.formats) texts.push_back(py::str(value.attr("strftime")(format)));
  return texts;
}

}  // namespace

std::string spell_param(const Layout& layout, const std::string& name, const std::string& plain,
                        const py::object& value) {
  const auto& params = layout.plan().params;
  const auto param = std::ranges::find(params, name, &detail::Field::name);
  if (param == params.end() || param->reading.type.kind == Type::text) return plain;

  detail::Reading as_plain;
  as_plain.type = param->reading.type;
  std::string why;
  const Value meant = detail::read_value(as_plain, plain, &why);
  if (meant.index() == 0) throw UsageError("param " + name + ": " + why);
  for (const std::string& text : spellings(param->reading, plain, value)) {
    if (!text.empty() && detail::read_value(param->reading, text) == meant) return text;
  }
  throw UsageError("param " + name + ": " + plain + R"( cannot be written with its "format" or "sign")");
}

}  // namespace rowcall::python
