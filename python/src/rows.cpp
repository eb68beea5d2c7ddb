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

/// `unit` is a decimal's.
PyObject* new_value(ValueType type, py::handle unit, const detail::ArrowColumn& column, std::size_t row) {
  switch (type.kind) {
    case Type::text: return new_text(column.text(row));
    case Type::integer: return PyLong_FromLongLong(column.value<std::int64_t>(row));
    case Type::decimal: return new_decimal(column.value<Int128>(row), unit.ptr());
    case Type::floating: return PyFloat_FromDouble(column.value<double>(row));
    case Type::boolean: return PyBool_FromLong(column.boolean(row) ? 1 : 0);
    case Type::date: return new_date(column.value<std::int32_t>(row));
    case Type::time: return new_time(column.value<std::int64_t>(row));
    case Type::datetime: break;
  }
  return new_datetime(column.value<std::int64_t>(row), type.utc);
}

/// Gives a value that came lately the same object again, which saves both time and memory.
class RecentValues {
 public:
  explicit RecentValues(ValueType type) : type_(type), unit_(decimal_unit(type.scale)) {}

  py::object object_of(const detail::ArrowColumn& column, std::size_t row) {
    const Int128 value = type_.kind == Type::decimal ? column.value<Int128>(row)
                         : type_.kind == Type::date  ? Int128{column.value<std::int32_t>(row)}
                                                     : Int128{column.value<std::int64_t>(row)};
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    auto& [known, object] = slots_[value.low * golden_ratio >> (64U - slot_bits)];
    if (!object || known != value) {
      object = checked(new_value(type_, unit_, column, row));
      known = value;
    }
    return object;
  }

 private:
  static constexpr unsigned slot_bits = 12;
  ValueType type_;
  py::object unit_;
  std::vector<std::pair<Int128, py::object>> slots_{std::size_t{1} << slot_bits};
};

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
      const py::object value = checked(new_value(field.type, field.decimal_unit, column, row));
      if (PyDict_SetItem(dict, field.key.ptr(), value.ptr()) != 0) throw py::error_already_set();
    }
    ++row;
  }
}

py::list first_rows(const detail::ArrowTable& table, std::size_t limit) {
  const RowMaker maker{*table.schema};
  py::list list{std::min(limit, table.rows())};
  std::span rest = items_of(list);
  for (auto chunk = table.chunks.begin(); !rest.empty(); ++chunk) {
    const std::size_t count = std::min(chunk->rows, rest.size());
    maker.make(*chunk, 0, rest.first(count));
    rest = rest.subspan(count);
    hear_signals();
  }
  return list;
}

void fill_objects(const detail::ArrowTable& table, std::size_t column, const py::buffer& objects) {
  const ValueType type = table.schema->columns.at(column).type;
  const py::buffer_info array = objects.request(true);
  const bool fits = array.format == "O" && array.ndim == 1 && std::cmp_equal(array.size, table.rows()) &&
                    (array.size < 2 || array.strides[0] == array.itemsize);
  if (!fits || (type.kind != Type::decimal && type.kind != Type::date && type.kind != Type::time)) {
    throw py::value_error("the array does not fit the column");
  }
  RecentValues recent{type};
  auto* cell = static_cast<PyObject**>(array.ptr);
  for (const detail::ArrowChunk& chunk : table.chunks) {
    hear_signals();
    const CollectorPaused paused;
    const ExactDecimals exact;
    const detail::ArrowColumn& values = chunk.columns[column];
    for (std::size_t row = 0; row < chunk.rows; ++row, ++cell) {
      if (!values.is_null(row)) Py_XDECREF(std::exchange(*cell, recent.object_of(values, row).release().ptr()));
    }
  }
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
