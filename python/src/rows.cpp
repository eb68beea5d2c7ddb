#include "rows.hpp"

#include <pybind11/pybind11.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "gil.hpp"
#include "values.hpp"

namespace rowcall::python {
namespace {

/// Rows hold no cycles, so a collection among them is wasted; and with none, no other Python code runs meanwhile.
class CollectorPaused {
 public:
  CollectorPaused() : was_enabled_(PyGC_Disable() != 0) {}
  CollectorPaused(const CollectorPaused&) = delete;
  CollectorPaused& operator=(const CollectorPaused&) = delete;
  ~CollectorPaused() {
    if (was_enabled_) PyGC_Enable();
  }

 private:
  bool was_enabled_;
};

std::span<PyObject*> items_of(const py::list& list) { return {PySequence_Fast_ITEMS(list.ptr()), list.size()}; }

}  // namespace

RowMaker::RowMaker(const TableSchema& schema) {
  for (const ColumnSchema& column : schema.columns) {
    PyObject* key = checked(new_text(column.name)).release().ptr();
    PyUnicode_InternInPlace(&key);
    Field& field = fields_.emplace_back(Field{checked(key), column.type, {}});
    all_null_[field.key] = py::none();
    if (column.type.kind != Type::decimal) continue;
    field.decimal_unit = decimal_unit(column.type.scale);
    has_decimals_ = true;
  }
}

PyObject* RowMaker::new_value(const Field& field, const detail::ArrowColumn& column, std::size_t row) {
  switch (field.type.kind) {
    case Type::text: return new_text(column.text(row));
    case Type::integer: return PyLong_FromLongLong(column.value<std::int64_t>(row));
    case Type::decimal: return new_decimal(column.value<Int128>(row), field.decimal_unit.ptr());
    case Type::floating: return PyFloat_FromDouble(column.value<double>(row));
    case Type::boolean: return PyBool_FromLong(column.boolean(row) ? 1 : 0);
    case Type::date: return new_date(column.value<std::int32_t>(row));
    case Type::time: return new_time(column.value<std::int64_t>(row));
    case Type::datetime: break;
  }
  return new_datetime(column.value<std::int64_t>(row), field.type.utc);
}

void RowMaker::make(const detail::ArrowChunk& chunk, std::size_t first, std::span<PyObject*> rows) const {
  const CollectorPaused paused;
  std::optional<ExactDecimals> exact;
  if (has_decimals_) exact.emplace();
  std::size_t row = first;
  for (PyObject*& dict : rows) {
    dict = checked(PyDict_Copy(all_null_.ptr())).release().ptr();
    const detail::ArrowColumn* next_column = chunk.columns;
    for (const Field& field : fields_) {
      const detail::ArrowColumn& column = *next_column++;
      if (column.is_null(row)) continue;
      const py::object value = checked(new_value(field, column, row));
      if (PyDict_SetItem(dict, field.key.ptr(), value.ptr()) != 0) throw py::error_already_set();
    }
    ++row;
  }
}

py::list to_pylist(const detail::ArrowTable& table) {
  const RowMaker maker{*table.schema};
  py::list list{table.rows()};
  std::size_t done = 0;
  for (const detail::ArrowChunk& chunk : table.chunks) {
    maker.make(chunk, 0, items_of(list).subspan(done, chunk.rows));
    done += chunk.rows;
    hear_signals();
  }
  return list;
}

void RowCaller::call(const detail::ArrowChunk& chunk, std::size_t count) {
  // Enough to share the cost of `make`, and few enough that Python's free list of dicts serves them all.
  constexpr std::size_t rows_ahead = 64;
  for (; count != 0; --count) {
    if (used_ == made_.size()) {
      made_ = py::list{std::min(rows_ahead, chunk.rows - next_row_)};
      maker_.make(chunk, next_row_, items_of(made_));
      next_row_ = (next_row_ + made_.size()) % chunk.rows;
      used_ = 0;
    }
    checked(PyObject_CallOneArg(function_.ptr(), items_of(made_)[used_++]));
  }
}

}  // namespace rowcall::python
