#include "engine/sliding.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "engine/cutting.hpp"
#include "engine/formulas.hpp"

namespace rowcall::detail {
namespace {

std::uint32_t capped(std::uint64_t place) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(place, Table::lost - 1));
}

/// Then what looks like padding at a record's end may be a row of the group.
bool stores_numbers(const Plan& plan, const RecordPlan& group) {
  return std::ranges::any_of(group.fields, [&](const Field& field) {
    return field.group ? stores_numbers(plan, plan.records[*field.group]) : field.reading.storage != Storage::text;
  });
}

/// Goes through the fields from left to right, each in all rows at once.
class Placer {
 public:
  Placer(Block& block, Table& table) : block_(block), table_(table), size_(table.size()) {
    table.slides = block.arena.filled(table.record->fields.size(), Slide{});
    table.extents = block.arena.filled(size_, 0U);
    for (std::size_t row = 0; table.owner != nullptr && row < size_; ++row)
      table.extents[row] = table.instances[row].base;
    shifts_ = base_ = table.owner != nullptr ? block.arena.clone(table.extents, size_) : nullptr;
  }

  void run() {
    if (table_.record->slides) open_trial();
    for (index_ = 0; index_ < table_.record->fields.size(); ++index_) {
      if (!field().formula) place_field();
    }
    for (const Unplaced& unplaced : table_.unplaced) table_.extents[unplaced.row] = Table::lost;
  }

 private:
  const Field& field() const { return table_.record->fields[index_]; }
  std::uint32_t start(std::size_t row) const {
    return static_cast<std::uint32_t>(field().start) + (shifts_ != nullptr ? shifts_[row] : 0);
  }
  Code shape_code() const { return block_.format() == Format::fixed ? Code::length : Code::field_count; }

  /// The expressions read a copy, so that the table itself finds its faults in their order.
  void open_trial() {
    trial_ = table_;
    trial_.silent = true;
    trial_.columns = block_.arena.filled(table_.record->fields.size(), Column{});
    lost_ = block_.arena.filled(size_, false);
  }

  void give_up(std::size_t row, Finding why) {
    if (std::exchange(lost_[row], true)) return;
    if (why.field.empty()) why.field = field().name;
    table_.unplaced.push_back({static_cast<std::uint32_t>(row), index_, std::move(why)});
  }

  void place_field() {
    if (field().anchored) shifts_ = base_;
    Slide& slide = table_.slides[index_];
    slide.shifts = shifts_;
    if (field().when) slide.present = find_present(*field().when);
    if (block_.format() == Format::keyvalue) {
      if (field().group) slide.instances = find_pairs(slide.present);
      return;
    }
    const bool delimited = block_.format() == Format::delimited;
    if (field().group) {
      slide.instances = expand(block_.plan->records[*field().group], slide.present);
    } else if (slide.present != nullptr && delimited && table_.record->header == Header::none) {
      std::uint32_t* const shifts = own_shifts();
      for (std::size_t row = 0; row < size_; ++row) shifts[row] -= 1U - slide.present[row];
    }
    const std::size_t width = field().group ? 0 : delimited ? 1 : field().width == rest_of_line ? 0 : field().width;
    std::uint32_t* const extents = table_.extents;
    const std::uint32_t* const shifts = shifts_;
    const auto end = static_cast<std::uint32_t>(field().start + width);
    for (std::size_t row = 0; row < size_; ++row) {
      extents[row] = std::max(extents[row], std::min(end + (shifts != nullptr ? shifts[row] : 0), Table::lost - 1));
    }
  }

  /// A copy to change, since the fields before keep theirs.
  std::uint32_t* own_shifts() {
    std::uint32_t* const shifts =
        shifts_ != nullptr ? block_.arena.clone(shifts_, size_) : block_.arena.filled(size_, 0U);
    shifts_ = shifts;
    return shifts;
  }

  Column evaluate_for_place(const Formula& formula) {
    const Column column = evaluate(block_, trial_, formula);
    for (std::size_t row = 0; row < size_; ++row) {
      if (failed(column.states[row])) give_up(row, {.message = failure_message(formula, column.states[row])});
    }
    return column;
  }

  const std::uint8_t* find_present(const Formula& when) {
    const Column holds = evaluate_for_place(when);
    auto* const present = block_.arena.allocate<std::uint8_t>(size_);
    for (std::size_t row = 0; row < size_; ++row) present[row] = is_true(holds, row) ? 1 : 0;
    return present;
  }

  std::span<const Instance> find_pairs(const std::uint8_t* present) {
    const std::vector<std::uint32_t>& field_of_key = block_.setup.keys.fields[table_.type];
    Instance* const instances = block_.arena.allocate<Instance>(block_.frames().size() + 1);
    Instance* out = instances;
    for (std::uint32_t row = 0; row < size_; ++row) {
      const std::uint32_t set = table_.frames[row];
      const std::uint32_t last = present == nullptr || present[row] != 0 ? set + block_.frame(set).count : set;
      for (std::uint32_t line = set + 1, index = 1; line <= last; ++line) {
        *out = {row, index, line};
        const std::uint32_t taken = field_of_key[block_.key_ids[line]] == index_ ? 1 : 0;
        out += taken;
        index += taken;
      }
    }
    block_.arena.shrink_last(out);
    return {instances, out};
  }

  /// How often the group stands in each row; for "rest", one more than it may.
  std::uint32_t* find_counts(const Repeat& repeat, const std::uint8_t* present) {
    const std::size_t stated = repeat.kind == RepeatSpec::Kind::times ? repeat.times : max_repeats + 1;
    std::uint32_t* const counts = block_.arena.filled(size_, static_cast<std::uint32_t>(stated));
    const Column given = repeat.count ? evaluate(block_, trial_, *repeat.count) : Column{};
    for (std::size_t row = 0; row < size_; ++row) {
      const bool there = present == nullptr || present[row] != 0;
      if (there && repeat.count) counts[row] = checked_count(*repeat.count, given, row);
      if (!there || lost_[row]) counts[row] = 0;
    }
    return counts;
  }

  std::uint32_t checked_count(const Formula& formula, const Column& given, std::size_t row) {
    if (failed(given.states[row])) give_up(row, {.message = failure_message(formula, given.states[row])});
    const std::int64_t count = given.is_null(row) ? 0 : given.get<std::int64_t>(row);
    if (static_cast<std::uint64_t>(count) <= max_repeats) return static_cast<std::uint32_t>(count);
    give_up(row, {.message = fmt::format("a group repeats from 0 to {} times (max_repeats), but {} is {}", max_repeats,
                                         formula.text, count)});
    return 0;
  }

  void give_up_on_count(std::size_t row, const Repeat& repeat, std::uint32_t count) {
    if (!repeat.count)
      return give_up(row, {.message = fmt::format("a group repeats at most {} times (max_repeats)", max_repeats)});
    const std::uint32_t end = block_.frame(table_.frames[row]).end;
    give_up(row, {.code = shape_code(),
                  .message = fmt::format("{} is {}, but the record ends before so many", repeat.count->text, count),
                  .place = Span{end, end}});
  }

  std::span<const Instance> expand(const RecordPlan& group, const std::uint8_t* present) {
    const Repeat& repeat = *group.repeat;
    std::uint32_t* const counts = find_counts(repeat, present);
    auto* const cursors = block_.arena.allocate<std::uint32_t>(size_);
    for (std::size_t row = 0; row < size_; ++row) cursors[row] = start(row);
    const std::uint32_t* const sizes =
        repeat.kind == RepeatSpec::Kind::times
            ? block_.arena.filled(size_, Table::lost)
            : record_sizes(block_, trial_,
                           repeat.kind == RepeatSpec::Kind::rest && !stores_numbers(*block_.plan, group));
    const auto instances =
        group.slides ? expand_in_rounds(repeat, counts, sizes, cursors) : expand_evenly(group, counts, sizes, cursors);
    std::uint32_t* const shifts = own_shifts();
    for (std::size_t row = 0; row < size_; ++row)
      shifts[row] = cursors[row] - static_cast<std::uint32_t>(field().start);
    return instances;
  }

  std::span<const Instance> expand_evenly(const RecordPlan& group, std::uint32_t* counts, const std::uint32_t* sizes,
                                          std::uint32_t* cursors) {
    const std::uint64_t width = capped(group.extent);
    for (std::size_t row = 0; row < size_ && group.repeat->kind != RepeatSpec::Kind::times; ++row) {
      const auto begun =
          static_cast<std::uint32_t>((sizes[row] - std::min(sizes[row], cursors[row]) + width - 1) / width);
      if (!group.repeat->count) counts[row] = std::min(counts[row], begun);
      if (counts[row] > begun || counts[row] > max_repeats)
        give_up_on_count(row, *group.repeat, std::exchange(counts[row], 0));
    }
    const std::size_t total = std::accumulate(counts, counts + size_, std::size_t{0});
    Instance* const instances = block_.arena.allocate<Instance>(total);
    Instance* out = instances;
    for (std::uint32_t row = 0; row < size_; ++row) {
      const std::uint64_t first = cursors[row];
      for (std::uint32_t index = 0, count = counts[row]; index < count; ++index)
        *out++ = {row, index + 1, capped(first + index * width)};
      cursors[row] = capped(first + counts[row] * width);
    }
    return {instances, total};
  }

  /// Each instance's size depends on what it holds, so round N places the Nth of every row that has one.
  std::span<const Instance> expand_in_rounds(const Repeat& repeat, const std::uint32_t* counts,
                                             const std::uint32_t* sizes, std::uint32_t* cursors) {
    std::vector<Instance> all;
    std::vector<Instance> round(size_);
    for (std::uint32_t row = 0; row < size_; ++row) round[row].owner_row = row;
    Table group;
    for (std::uint32_t index = 1;; ++index) {
      std::erase_if(round, [&](const Instance& last) {
        const std::uint32_t row = last.owner_row;
        if (lost_[row] || index > counts[row]) return true;
        const bool past_end = cursors[row] >= sizes[row];
        if (past_end ? repeat.count.has_value() : index > max_repeats) give_up_on_count(row, repeat, counts[row]);
        return past_end || lost_[row];
      });
      if (round.empty()) break;
      for (Instance& instance : round) instance = {instance.owner_row, index, cursors[instance.owner_row]};
      open_group(block_, group, trial_, index_, round);
      for (Unplaced& unplaced : group.unplaced) give_up(round[unplaced.row].owner_row, std::move(unplaced.why));
      for (std::size_t row = 0; row < round.size(); ++row) cursors[round[row].owner_row] = capped(group.extents[row]);
      all.insert(all.end(), round.begin(), round.end());
    }
    std::ranges::stable_sort(all, {}, &Instance::owner_row);
    return {block_.arena.clone(all.data(), all.size()), all.size()};
  }

  Block& block_;
  Table& table_;
  std::size_t size_;
  Table trial_;
  std::size_t index_ = 0;
  bool* lost_ = nullptr;
  const std::uint32_t* base_ = nullptr;
  const std::uint32_t* shifts_ = nullptr;
};

}  // namespace

void place_fields(Block& block, Table& table) { Placer(block, table).run(); }

}  // namespace rowcall::detail
