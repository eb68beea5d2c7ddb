#include "draft/infer/totals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <utility>

#include "draft/infer/tallies.hpp"
#include "draft/infer/words.hpp"

namespace rowcall::detail::infer {
namespace {

/// All values are held at this scale.
constexpr int common_scale = 9;
constexpr Wide one = powers_of_ten[common_scale];
/// A value is cut down to this, so that no sum overflows. A check that came of it would not hold, and is dropped.
constexpr Wide largest_value = powers_of_ten[18] - 1;
constexpr std::size_t most_stated_fields = 100;
constexpr std::size_t most_candidates = 5000;

bool is_exact_number(ValueType type) {
  return type.kind == Type::integer || (type.kind == Type::decimal && type.scale <= common_scale);
}

void add_values(const Rows& rows, std::size_t first, std::size_t count, Tally& tally) {
  tally.sums.resize(rows.columns.size());
  for (std::size_t index = 0; index < rows.columns.size(); ++index) {
    const Column& column = rows.columns[index];
    if (!is_exact_number(column.type)) continue;
    const bool is_int = column.type.kind == Type::integer;
    Wide sum = 0;
    for (std::size_t row = first; row < first + count; ++row) {
      if (column.is_null(row)) continue;
      const Wide value = is_int ? column.get<std::int64_t>(row) : to_wide(column.get<Decimal>(row).unscaled);
      sum += std::clamp(value, -largest_value, largest_value);
    }
    tally.sums[index] += sum * powers_of_ten[static_cast<std::size_t>(common_scale - column.type.scale)];
  }
}

struct Place {
  std::size_t table;
  std::size_t column;
};

struct Measure {
  std::string rule;
  std::optional<Count> count{};
  Place term{};

  Wide in(const Tallies& tallies) const {
    return count ? count->in(tallies)*one : tallies.tables[term.table].sum(term.column);
  }
};

/// A field that has equalled a measure in every batch so far.
struct Candidate {
  Place field;
  std::size_t measure;
  bool opens;
  Wide first_value;
  Wide largest = 0;
  std::uint64_t batches = 0;
  bool varies = false;
  bool adds_up = false;  ///< In some batch it was of several rows, and not zero.
};

class TierSearch {
 public:
  TierSearch(const std::vector<TableSchema>& tables, const Nesting& nesting, std::size_t tier, const Profiles& profiles)
      : tables_(tables), tier_(nesting.tiers[tier]), profiles_(profiles) {
    for (Count& count : counts_of(nesting, tier, tables)) measures_.push_back({count.rule, std::move(count)});
    // A total of totals says less than one of details.
    std::vector<std::size_t> summed = details_of(nesting, tier);
    for (const std::size_t table : tier_.inside) {
      if (std::ranges::count(summed, table) == 0) summed.push_back(table);
    }
    for (const std::size_t table : summed) {
      for (const Place term : numbers_of(table)) {
        const ColumnName name = name_of(term);
        measures_.push_back({fmt::format("sum({}.{})", name.first, name.second), {}, term});
      }
    }
  }

  void add(const Tallies& tallies) {
    if (!std::exchange(started_, true)) start(tallies);
    std::erase_if(candidates_, [&](const Candidate& candidate) {
      return value_of(candidate.field, tallies) != measures_[candidate.measure].in(tallies);
    });
    for (Candidate& candidate : candidates_) {
      const Measure& measure = measures_[candidate.measure];
      const Wide value = value_of(candidate.field, tallies);
      ++candidate.batches;
      candidate.varies |= value != candidate.first_value;
      candidate.largest = std::max({candidate.largest, value, -value});
      candidate.adds_up |= measure.count ? value > one : value != 0 && tallies.tables[measure.term.table].rows > 1;
    }
  }

  /// One for each field and each measure, at most.
  void report(std::vector<Total>& totals) const {
    std::set<ColumnName> fields;
    std::set<std::pair<std::size_t, Wide>> values;
    for (const Candidate& candidate : candidates_) {
      const Measure& measure = measures_[candidate.measure];
      const ColumnName field = name_of(candidate.field);
      if (!is_beyond_chance(candidate) || !fields.insert(field).second) continue;
      if (!values.emplace(candidate.field.table, candidate.largest).second) continue;
      totals.push_back({field, fmt::format("{} = {}", field.second, measure.rule),
                        measure.count ? std::nullopt : std::optional{name_of(measure.term)}});
    }
  }

 private:
  static Wide value_of(Place field, const Tallies& tallies) { return tallies.tables[field.table].sum(field.column); }

  ColumnName name_of(Place place) const {
    return {tables_[place.table].name, tables_[place.table].columns[place.column].name};
  }

  std::vector<Place> numbers_of(std::size_t table) const {
    std::vector<Place> places;
    for (std::size_t column = 0; column < tables_[table].columns.size(); ++column) {
      const Place place{table, column};
      if (is_exact_number(tables_[table].columns[column].type) && profiles_.contains(name_of(place))) {
        places.push_back(place);
      }
    }
    return places;
  }

  void start(const Tallies& tallies) {
    for (const auto* const records : {&tier_.closers, &tier_.openers}) {
      for (const std::size_t table : *records) {
        std::vector<Place> fields = numbers_of(table);
        fields.resize(std::min(fields.size(), most_stated_fields));
        for (const Place field : fields) {
          if (profiles_.at(name_of(field)).has_nulls()) continue;
          const Wide value = value_of(field, tallies);
          for (std::size_t measure = 0; measure < measures_.size() && candidates_.size() < most_candidates; ++measure) {
            if (measures_[measure].in(tallies) != value) continue;
            candidates_.push_back({field, measure, records == &tier_.openers, value});
          }
        }
      }
    }
  }

  /// Small numbers agree by chance, the more so in a header, which holds days, versions and serial numbers.
  bool is_beyond_chance(const Candidate& candidate) const {
    const bool is_named = names_a_total(name_of(candidate.field).second);
    if (!candidate.adds_up) return false;
    if (is_named || (candidate.varies && candidate.batches >= (candidate.opens ? 3U : 2U))) return true;
    if (candidate.opens) return candidate.largest >= 1000 * one;
    const std::optional<Count>& count = measures_[candidate.measure].count;
    const bool has_fraction = tables_[candidate.field.table].columns[candidate.field.column].type.scale > 0;
    return candidate.largest >= 10 * one || (count ? !count->is_rare : has_fraction);
  }

  const std::vector<TableSchema>& tables_;
  const Tier& tier_;
  const Profiles& profiles_;
  std::vector<Measure> measures_;
  std::vector<Candidate> candidates_;
  bool started_ = false;
};

}  // namespace

std::vector<Total> find_totals(const Input& input, const Layout& layout, const Nesting& nesting,
                               const Profiles& profiles) {
  std::vector<TierSearch> searches;
  for (std::size_t tier = 0; tier < nesting.tiers.size(); ++tier) {
    searches.emplace_back(layout.tables(), nesting, tier, profiles);
  }
  tally_file(
      input, layout, nesting,
      [](std::size_t, const Rows& rows, std::size_t first, std::size_t count, Tally& tally) {
        add_values(rows, first, count, tally);
      },
      [&](std::size_t tier, const Tallies& tallies) { searches[tier].add(tallies); });
  std::vector<Total> totals;
  for (const TierSearch& search : searches) search.report(totals);
  return totals;
}

}  // namespace rowcall::detail::infer
