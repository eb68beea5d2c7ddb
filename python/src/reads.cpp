#include "reads.hpp"

#include <pybind11/pybind11.h>

#include <cstddef>
#include <vector>

#include "gil.hpp"
#include "rows.hpp"

namespace rowcall::python {

Report check(const Layout& layout, const py::object& source, const Options& options) {
  const HeldSource held{source};
  const GilReleased released;
  Reader reader{layout, held.get(), options, {.rows = false, .rejects = false}};
  SignalListener listen;
  while (reader.next() != nullptr) listen();
  return reader.finish();
}

detail::ArrowResult read(const Layout& layout, const py::object& source, const Options& options) {
  const HeldSource held{source};
  const GilReleased released;
  static const auto spare = std::make_shared<detail::SparePages>();
  return detail::read_arrow(layout, held.get(), options, SignalListener{}, spare);
}

Report parse(const Layout& layout, const py::object& source, const Options& options, const py::list& functions) {
  const std::size_t rejects = layout.tables().size();
  Cursor cursor{layout, source, options, {.rejects = !functions[rejects].is_none(), .order = true}};
  std::vector<std::optional<RowCaller>> callers(rejects + 1);
  while (const detail::ArrowBatch* const batch = cursor.next()) {
    for (const Stretch& stretch : batch->order) {
      const std::size_t index = stretch.table == Stretch::rejects ? rejects : stretch.table;
      const detail::ArrowTable& table = batch->tables[index];
      if (!callers[index]) {
        if (functions[index].is_none()) continue;
        callers[index].emplace(*table.schema, functions[index]);
      }
      callers[index]->call(table.chunks.front(), stretch.size);
    }
    hear_signals();
  }
  return cursor.finish();
}

Cursor::Cursor(const Layout& layout, const py::object& source, const Options& options, Wants wants) : source_(source) {
  const GilReleased released;
  reader_.emplace(layout, source_.get(), options, wants);
}

detail::ArrowBatch* Cursor::next() {
  const GilReleased released;
  return reader_->next();
}

Report Cursor::finish() {
  const GilReleased released;
  return reader_->finish();
}

}  // namespace rowcall::python
