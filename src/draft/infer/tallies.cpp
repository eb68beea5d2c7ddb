#include "draft/infer/tallies.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

namespace rowcall::detail::infer {
namespace {

/// The innermost tier that holds each table.
std::vector<std::optional<std::size_t>> homes_of(const Nesting& nesting, std::size_t tables) {
  std::vector<std::optional<std::size_t>> homes(tables);
  for (std::size_t index = 0; index < nesting.tiers.size(); ++index) {
    const Tier& tier = nesting.tiers[index];
    for (const auto* const part : {&tier.openers, &tier.closers, &tier.inside}) {
      for (const std::size_t table : *part) homes[table] = index;
    }
  }
  return homes;
}

/// Leaves `inner` empty.
void move_into(Tallies& outer, Tallies& inner) {
  for (std::size_t table = 0; table < inner.tables.size(); ++table) {
    Tally& from = inner.tables[table];
    Tally& to = outer.tables[table];
    if (from.rows == 0) continue;
    to.rows += std::exchange(from.rows, 0);
    to.sums.resize(std::max(to.sums.size(), from.sums.size()));
    for (std::size_t index = 0; index < from.sums.size(); ++index) to.sums[index] += from.sums[index];
    from.sums.clear();
  }
}

}  // namespace

void tally_file(const Input& input, const Layout& layout, const Nesting& nesting, const AddRows& add,
                const std::function<void(std::size_t, const Tallies&)>& close) {
  const auto homes = homes_of(nesting, layout.tables().size());
  std::vector<Tallies> tiers(nesting.tiers.size(), Tallies{std::vector<Tally>(homes.size())});
  std::size_t depth = 0;
  const auto close_down_to = [&](std::size_t tier) {
    for (; depth > tier; --depth) {
      close(depth, tiers[depth]);
      move_into(tiers[depth - 1], tiers[depth]);
    }
  };
  const Report report = input.read(layout, {.rejects = false, .order = true}, [&](const Batch& batch) {
    in_file_order(batch, [&](std::size_t table, std::size_t first, std::size_t count) {
      if (!homes[table]) return;
      const std::size_t home = *homes[table];
      const bool opens = home > 0 && nesting.tiers[home].openers[0] == table;
      const std::size_t step = opens ? 1 : count;
      for (std::size_t row = first; row < first + count; row += step) {
        close_down_to(opens ? home - 1 : home);
        depth = home;
        Tally& tally = tiers[home].tables[table];
        tally.rows += step;
        add(table, batch.tables[table], row, step, tally);
      }
    });
    return true;
  });
  close_down_to(0);
  Tallies& file = tiers[0];
  file.other_records = report.lines.header;
  for (const RecordSpec& record : layout.spec().records) {
    if (record.ignore) file.other_records += std::ranges::find(report.records, record.name, &RecordCounts::name)->read;
  }
  file.other_lines = report.lines.title + report.lines.comment;
  close(0, file);
}

Wide Count::in(const Tallies& tallies) const {
  Wide sum = (with_other_records ? tallies.other_records : 0) + (with_other_lines ? tallies.other_lines : 0);
  for (const std::size_t table : tables) sum += tallies.tables[table].rows;
  return sum;
}

std::vector<Count> counts_of(const Nesting& nesting, std::size_t index, const std::vector<TableSchema>& tables) {
  const Tier& tier = nesting.tiers[index];
  const bool is_file = index == 0;
  std::vector<Count> counts;
  const auto add_sum_of = [&](const std::vector<std::size_t>& terms) {
    std::vector<std::string> rules;
    for (const std::size_t table : terms) rules.push_back(fmt::format("count({})", tables[table].name));
    counts.push_back({fmt::format("{}", fmt::join(rules, " + ")), terms});
  };
  for (const std::size_t table : tier.inside) add_sum_of({table});
  for (const Tier& inner : std::span{nesting.tiers}.subspan(index)) {
    if (inner.inside.size() > 1) add_sum_of(inner.inside);
  }
  Count all{"count(*)", tier.inside, is_file};
  all.tables.insert(all.tables.end(), tier.openers.begin(), tier.openers.end());
  Count but_closer = all;
  but_closer.is_rare = true;
  but_closer.rule = fmt::format("count(*) - {}", tier.closers.size());
  all.tables.insert(all.tables.end(), tier.closers.begin(), tier.closers.end());
  counts.push_back(all);
  if (is_file) counts.push_back({"lines()", all.tables, true, true});
  if (!tier.closers.empty()) counts.push_back(but_closer);
  return counts;
}

std::vector<std::size_t> details_of(const Nesting& nesting, std::size_t tier) {
  std::vector<std::size_t> tables = nesting.tiers[tier].inside;
  for (const Tier& inner : std::span{nesting.tiers}.subspan(tier + 1)) {
    if (inner.closers.empty()) continue;
    std::erase(tables, inner.openers[0]);
    std::erase(tables, inner.closers[0]);
  }
  return tables;
}

}  // namespace rowcall::detail::infer
