// What the columns of some delimited rows usually hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "draft/infer/dialect.hpp"

namespace rowcall::detail::infer {

class Cells {
 public:
  enum class Kind : std::uint8_t { empty, figure, text, mixed };

  void add(const Row& row);

  std::size_t rows() const { return rows_; }
  std::size_t widest() const { return columns_.size(); }
  std::size_t usual_width() const;
  bool is_ragged() const;
  Kind kind(std::size_t column) const;

  /// How many cells of the row are words where figures are usual.
  std::size_t words_among_figures(const Row& row) const;

 private:
  struct Counts {
    std::size_t figures = 0;
    std::size_t texts = 0;
    std::size_t row_ends = 0;
  };

  std::size_t rows_ = 0;
  std::vector<Counts> columns_;
};

Cells cells_of(std::span<const Row> rows);

}  // namespace rowcall::detail::infer
