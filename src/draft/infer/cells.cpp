#include "draft/infer/cells.hpp"

#include <algorithm>
#include <string>

#include "draft/infer/column_profile.hpp"
#include "draft/infer/words.hpp"

namespace rowcall::detail::infer {
namespace {

bool is_word(const std::string& cell) { return !cell.empty() && !is_figure(cell) && !is_null_word(cell); }

}  // namespace

void Cells::add(const Row& row) {
  ++rows_;
  columns_.resize(std::max(columns_.size(), row.width()));
  ++columns_[row.width() - 1].row_ends;
  for (std::size_t index = 0; index < row.width(); ++index) {
    if (is_figure(row.cells[index])) {
      ++columns_[index].figures;
    } else if (is_word(row.cells[index])) {
      ++columns_[index].texts;
    }
  }
}

std::size_t Cells::usual_width() const {
  const auto usual = std::ranges::max_element(columns_.rbegin(), columns_.rend(), {}, &Counts::row_ends);
  return static_cast<std::size_t>(columns_.rend() - usual);
}

bool Cells::is_ragged() const { return !columns_.empty() && columns_.back().row_ends != rows_; }

Cells::Kind Cells::kind(std::size_t column) const {
  if (column >= columns_.size()) return Kind::empty;
  const Counts& counts = columns_[column];
  if (counts.figures + counts.texts == 0) return Kind::empty;
  if (counts.figures >= 4 * counts.texts) return Kind::figure;
  return counts.texts >= 4 * counts.figures ? Kind::text : Kind::mixed;
}

std::size_t Cells::words_among_figures(const Row& row) const {
  std::size_t count = 0;
  for (std::size_t index = 0; index < row.width(); ++index) {
    if (kind(index) == Kind::figure && is_word(row.cells[index])) ++count;
  }
  return count;
}

Cells cells_of(std::span<const Row> rows) {
  Cells cells;
  for (const Row& row : rows) cells.add(row);
  return cells;
}

}  // namespace rowcall::detail::infer
