// Rows as dicts, and columns as arrays of objects.
#pragma once

#include <pybind11/pytypes.h>

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "output/arrow_table.hpp"

namespace rowcall::python {

namespace py = pybind11;

/// Makes the rows of one table.
class RowMaker {
 public:
  explicit RowMaker(const TableSchema& schema);

  /// Sets each of `rows` to a new dict, from row `first` of the chunk on. If it throws, the rest are untouched.
  void make(const detail::ArrowChunk& chunk, std::size_t first, std::span<PyObject*> rows) const;

 private:
  struct Field {
    py::object key;
    ValueType type;
    py::object decimal_unit;
  };

  std::vector<Field> fields_;
  py::dict all_null_;  // Copying it is quicker than adding keys to a new dict.
  bool has_decimals_ = false;
};

/// The first `limit` rows, or all if there are fewer.
py::list first_rows(const detail::ArrowTable& table, std::size_t limit);

/// Sets a NumPy array of `None`s, one for each row, to a column of decimals, dates or times.
void fill_objects(const detail::ArrowTable& table, std::size_t column, const py::buffer& objects);

/// Calls a function with each row of one table, as its chunks come.
class RowCaller {
 public:
  RowCaller(const TableSchema& schema, py::object function) : maker_(schema), function_(std::move(function)) {}

  /// Calls it with the next `count` rows of the chunk. It moves on to another chunk after the last row of this one.
  void call(const detail::ArrowChunk& chunk, std::size_t count);

 private:
  RowMaker maker_;
  py::object function_;
  py::list made_;         // A few rows, made ahead.
  std::size_t used_ = 0;  // Of `made_`.
  std::size_t next_row_ = 0;
};

}  // namespace rowcall::python
