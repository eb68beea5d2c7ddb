#include "engine/subtotals.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <rowcall/values/wide.hpp>

#include "engine/formulas.hpp"
#include "engine/groups.hpp"
#include "scan/numbers.hpp"
#include "scan/pack.hpp"

namespace rowcall::detail {
namespace {

void add_wrapping(Wide& sum, std::int64_t& wraps, Wide value) {
  if (__builtin_add_overflow(sum, value, &sum)) [[unlikely]]
    wraps += value < 0 ? -1 : 1;
}

bool less(const Column& column, std::size_t left, std::size_t right) {
  return with_stored(column.type.kind, [&]<class Stored>(Stored) {
    const std::span<const Stored> values = column.values<Stored>();
    if constexpr (std::is_same_v<Stored, Span>) {
      return values[left].in(column.text) < values[right].in(column.text);
    } else if constexpr (std::is_same_v<Stored, Int128>) {
      return to_wide(values[left]) < to_wide(values[right]);
    } else if constexpr (std::is_same_v<Stored, double>) {
      return !std::isnan(values[left]) && !(values[left] >= values[right]);  // As in SQL, not-a-number is the largest.
    } else {
      return values[left] < values[right];
    }
  });
}

bool beats(const Total& total, const Column& column, std::size_t row, std::size_t best) {
  return total.kind == Total::Kind::min ? less(column, row, best) : less(column, best, row);
}

/// How many lines that are neither blank nor comments the record has.
std::uint32_t lines_in(const Block& block, std::uint32_t frame) {
  if (block.setup.joins && block.format() != Format::keyvalue) return block.joined.list[frame].count;
  const Frame& record = block.frame(frame);
  const bool set = block.format() == Format::keyvalue && block.sets.roles[frame] == Role::set;
  const Kind* const inside = block.kinds + frame + 1;
  const auto others =
      static_cast<std::uint32_t>(std::count_if(inside, inside + (set ? record.count : 0), [](Kind kind) {
        return kind == kinds::blank || kind == kinds::comment;
      }));
  if (block.setup.joins)
    return static_cast<std::uint32_t>(&block.joined.piece_at(record.end) - &block.joined.piece_at(record.begin)) + 1 -
           others;
  if (set) return record.count - others;
  return (frame + 1 < block.frames().size() ? block.frame(frame + 1).line : block.framed->lines) - record.line;
}

class Adder {
 public:
  Adder(Block& block, const Total& total)
      : block_(block),
        total_(total),
        segments_(block.segments[total.scope]),
        states_(block.arena.filled(segments_.size(), State::valid)) {}

  Subtotals run() {
    if (total_.kind == Total::Kind::count_all || total_.kind == Total::Kind::lines) return count_members();
    Table& table = block_.tables[total_.record];
    bounds_ = row_bounds(block_, segments_, table);
    if (table.size() != 0 && (total_.argument || total_.filter)) choose_rows(table);
    for (const Table* owner = table.owner; owner != nullptr; owner = owner->owner) doubt_groups_of(*owner);
    if (total_.kind == Total::Kind::count) return count();
    if (total_.kind != Total::Kind::sum) return extremes();
    if (used_ != nullptr && scan::all_valid(used_, table.size())) {
      return argument_.type.kind == Type::decimal ? sums<Int128, true>() : sums<std::int64_t, true>();
    }
    return argument_.type.kind == Type::decimal ? sums<Int128, false>() : sums<std::int64_t, false>();
  }

 private:
  Subtotals result(const void* data, const std::int64_t* wraps = nullptr) const {
    return {{total_.type, segments_.size(), states_, data, nullptr}, wraps};
  }

  /// Leaves `used_` as the state of each row: valid if it counts, failed if that or its value cannot be known.
  void choose_rows(Table& table) {
    if (total_.argument) {
      argument_ = evaluate(block_, table, *total_.argument);
      used_ = argument_.states;
    }
    if (total_.filter) {
      const Column filter = evaluate(block_, table, *total_.filter);
      State* const used =
          used_ != nullptr ? block_.arena.clone(used_, filter.size) : block_.arena.filled(filter.size, State::valid);
      for (std::size_t row = 0; row < filter.size; ++row) {
        const State unused = failed(filter.states[row]) ? filter.states[row] : State::null;
        used[row] = is_true(filter, row) ? used[row] : unused;
      }
      used_ = used;
    }
    if (used_ == nullptr || !scan::any_failed(used_, table.size())) return;
    for (std::size_t index = 0; index < segments_.size(); ++index) {
      const State* const end = used_ + bounds_[index + 1];
      const State* const first = std::find_if(used_ + bounds_[index], end, failed);
      if (first != end) states_[index] = *first;
    }
  }

  /// A record whose fields cannot be told apart may have held any rows.
  void doubt_groups_of(const Table& owner) {
    for (const std::uint32_t row : owner.broken) {
      const auto after =
          std::upper_bound(segments_.begin() + 1, segments_.end(), owner.frames[row],
                           [](std::uint32_t frame, const Segment& segment) { return frame < segment.begin; });
      states_[after - segments_.begin() - 1] = State::unreadable;
    }
  }

  Subtotals count() {
    auto* const counts = block_.arena.allocate<std::int64_t>(segments_.size());
    for (std::size_t index = 0; index < segments_.size(); ++index) {
      counts[index] = used_ == nullptr ? bounds_[index + 1] - bounds_[index]
                                       : std::count(used_ + bounds_[index], used_ + bounds_[index + 1], State::valid);
    }
    return result(counts);
  }

  Subtotals count_members() {
    std::int64_t* const counts = block_.arena.filled(segments_.size(), std::int64_t{0});
    const bool lines = total_.kind == Total::Kind::lines;
    if (total_.scope == 0) {
      counts[0] = static_cast<std::int64_t>(lines ? block_.framed->lines - block_.line_counts.blank
                                                  : block_.line_counts.header);
      if (lines) return result(counts);
    }
    const bool line_each = !lines || (block_.format() != Format::keyvalue && !block_.setup.joins &&
                                      block_.framed->lines == block_.frames().size());
    for (const std::size_t type : block_.plan->scopes[total_.scope].members) {
      Table& table = block_.tables[type];
      if (table.size() == 0 || table.record->other_keys || table.record->repeat) continue;
      const Indexes bounds = row_bounds(block_, segments_, table);
      for (std::size_t index = 0; index < segments_.size(); ++index) {
        if (line_each) counts[index] += bounds[index + 1] - bounds[index];
        for (std::uint32_t row = bounds[index]; !line_each && row < bounds[index + 1]; ++row) {
          counts[index] += lines_in(block_, table.frames[row]);
        }
      }
    }
    return result(counts);
  }

  template <class Stored, bool AllUsed>
  Subtotals sums() {
    auto* const sums = block_.arena.allocate<Int128>(segments_.size());
    auto* const all_wraps = block_.arena.filled(segments_.size(), std::int64_t{0});
    if (AllUsed && scan::add_small(argument_.data, sizeof(Stored) / 8, bounds_, sums)) return result(sums, all_wraps);
    const auto* const values = static_cast<const Stored*>(argument_.data);
    const State* const used = used_;
    for (std::size_t index = 0; index < segments_.size(); ++index) {
      Wide sum = 0;
      std::int64_t wraps = 0;
      for (std::size_t row = bounds_[index], end = bounds_[index + 1]; row < end; ++row) {
        const std::int64_t mask = AllUsed || used[row] == State::valid ? -1 : 0;
        if constexpr (std::is_same_v<Stored, Int128>) {
          add_wrapping(sum, wraps,
                       to_wide({values[row].high & mask, values[row].low & static_cast<std::uint64_t>(mask)}));
        } else {
          sum += values[row] & mask;
        }
      }
      sums[index] = from_wide(sum);
      all_wraps[index] = wraps;
    }
    return result(sums, all_wraps);
  }

  Subtotals extremes() {
    std::vector<Cell> cells;
    cells.reserve(segments_.size());
    for (std::size_t index = 0; index < segments_.size(); ++index) {
      std::optional<std::size_t> best;
      for (std::size_t row = bounds_[index]; row < bounds_[index + 1]; ++row) {
        if (used_[row] == State::valid && (!best || beats(total_, argument_, row, *best))) best = row;
      }
      cells.push_back(failed(states_[index]) ? Cell{states_[index]} : best ? cell_at(argument_, *best) : Cell{});
    }
    return {column_of(total_.type, cells, block_.arena)};
  }

  Block& block_;
  const Total& total_;
  std::span<const Segment> segments_;
  State* states_;
  Indexes bounds_;
  Column argument_;
  const State* used_ = nullptr;  // None if every row counts.
};

}  // namespace

Subtotals add_up(Block& block, const Total& total) { return Adder(block, total).run(); }

Subtotal empty_total(const Total& total) {
  if (total.kind == Total::Kind::min || total.kind == Total::Kind::max) return {};
  return {Cell{total.kind == Total::Kind::sum ? Value{Decimal{0, total.type.scale}} : Value{std::int64_t{0}}}};
}

void merge(const Total& total, Subtotal& so_far, const Subtotal& next) {
  if (failed(so_far.cell.state) || next.cell.state == State::null) return;
  if (failed(next.cell.state) || so_far.cell.state == State::null) {
    so_far = next;
  } else if (total.kind == Total::Kind::sum) {
    Int128& unscaled = std::get<Decimal>(so_far.cell.value).unscaled;
    Wide sum = to_wide(unscaled);
    so_far.wraps += next.wraps;
    add_wrapping(sum, so_far.wraps, to_wide(std::get<Decimal>(next.cell.value).unscaled));
    unscaled = from_wide(sum);
  } else if (total.kind == Total::Kind::min || total.kind == Total::Kind::max) {
    Arena arena;
    if (beats(total, column_of(total.type, std::array{so_far.cell, next.cell}, arena), 1, 0)) so_far = next;
  } else {
    std::get<std::int64_t>(so_far.cell.value) += std::get<std::int64_t>(next.cell.value);
  }
}

Column finished(const Subtotals& subtotals, Arena& arena) {
  Column column = subtotals.column;
  if (subtotals.wraps == nullptr || column.type.kind != Type::decimal) return column;
  State* const states = arena.clone(column.states, column.size);
  for (std::size_t row = 0; row < column.size; ++row) {
    const bool fits = subtotals.wraps[row] == 0 && fits_decimal(to_wide(column.values<Int128>()[row]));
    if (states[row] == State::valid && !fits) states[row] = State::overflow;
  }
  column.states = states;
  return column;
}

}  // namespace rowcall::detail
