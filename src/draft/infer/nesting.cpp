#include "draft/infer/nesting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace rowcall::detail::infer {
namespace {

using Tables = std::vector<std::size_t>;

/// Among more types than this, a batch needs its closing record to be believed.
constexpr std::size_t most_types_in_open_batch = 8;

/// The records that have tables, in their order, less those that hold other keys.
std::vector<const RecordSpec*> ordered_records(const LayoutSpec& spec) {
  std::vector<const RecordSpec*> records;
  for (const RecordSpec& record : spec.records) {
    if (!record.ignore) records.push_back(record.other_keys ? nullptr : &record);
  }
  return records;
}

class Order {
 public:
  explicit Order(std::size_t tables) : types_(tables + 1, Type{.after = std::vector<std::uint64_t>(tables + 1)}) {}

  void add(std::size_t table, std::uint64_t count) {
    Type& type = types_[table];
    if (type.count == 0) seen_.push_back(table);
    ++type.after[latest_];
    type.after[table] += count - 1;
    type.count += count;
    type.last = rows_ += count;
    latest_ = table;
  }

  /// In the order of their first records.
  const Tables& seen() const { return seen_; }
  std::uint64_t count(std::size_t table) const { return types_[table].count; }
  std::uint64_t follows(std::size_t table, std::size_t before) const { return types_[table].after[before]; }

  std::size_t last_of(const Tables& tables) const {
    return std::ranges::max(tables, {}, [&](std::size_t table) { return types_[table].last; });
  }

  /// How often it follows one of these.
  std::uint64_t follows_any(std::size_t table, const Tables& before) const {
    std::uint64_t sum = 0;
    for (const std::size_t other : before) sum += follows(table, other);
    return sum;
  }

 private:
  struct Type {
    std::uint64_t count = 0;
    std::uint64_t last = 0;
    std::vector<std::uint64_t> after;
  };

  std::vector<Type> types_;  // The last stands for the start of the file.
  Tables seen_;
  std::uint64_t rows_ = 0;
  std::size_t latest_ = types_.size() - 1;
};

/// Does it end every batch that `tables[0]` opens?
bool closes(const Order& order, std::size_t table, const Tables& tables) {
  const std::size_t opener = tables.front();
  const auto follows_it = [&](std::size_t next) { return next != opener && order.follows(next, table) > 0; };
  return order.count(table) == order.count(opener) && std::ranges::none_of(tables, follows_it) &&
         order.follows_any(opener, tables) == order.follows(opener, table) && order.last_of(tables) == table;
}

/// The batch that these records make, if the first of them opens one.
std::optional<Tier> batch_of(const Order& order, const Tables& tables) {
  if (tables.size() < 2) return {};
  const std::size_t opener = tables.front();
  Tier tier{{opener}, {}, Tables(tables.begin() + 1, tables.end())};
  std::uint64_t others = 0;
  for (const std::size_t table : tier.inside) {
    if (order.follows_any(table, tables) != order.count(table)) return {};  // It comes with no opener before it.
    others += order.count(table);
  }
  const std::size_t last = order.last_of(tables);
  if (tables.size() > 2 && last != opener && closes(order, last, tables)) {
    tier.closers = {last};
    std::erase(tier.inside, last);
    return tier;
  }
  // In a random order, openers would follow each other as often as they follow anything.
  const auto openers = static_cast<double>(order.count(opener));
  const double by_chance = openers * openers / (openers + static_cast<double>(others));
  const bool believable = others >= 2 && tables.size() <= most_types_in_open_batch &&
                          static_cast<double>(order.follows(opener, opener)) <= by_chance / 2;
  return believable ? std::optional{tier} : std::nullopt;
}

Tier file_of(const Order& order, const std::vector<const RecordSpec*>& records) {
  Tier file{{}, {}, order.seen()};
  Tables& inside = file.inside;
  const auto is_edge = [&](std::size_t table) { return records[table]->pattern || records[table]->at != At::anywhere; };
  const auto take_closer = [&] {
    file.closers.insert(file.closers.begin(), order.last_of(inside));
    std::erase(inside, file.closers.front());
  };
  const auto take_opener = [&] {
    file.openers.push_back(inside.front());
    inside.erase(inside.begin());
  };
  while (inside.size() > 1 && order.count(order.last_of(inside)) == 1 && is_edge(order.last_of(inside))) take_closer();
  while (inside.size() > 1 && order.count(inside.front()) == 1 && is_edge(inside.front())) take_opener();

  const bool has_body = inside.size() > 2 || (inside.size() == 2 && order.count(inside.front()) > 1);
  if (has_body && file.closers.empty() && order.count(order.last_of(inside)) == 1) take_closer();
  const bool is_framed = inside.size() > (file.closers.empty() ? 2U : 1U);
  if (is_framed && file.openers.empty() && order.count(inside.front()) == 1) take_opener();
  return file;
}

}  // namespace

RecordSpec& record_named(LayoutSpec& spec, const std::string& name) {
  return *std::ranges::find(spec.records, name, &RecordSpec::name);
}

void Nesting::describe(const std::vector<TableSchema>& tables, LayoutSpec& spec) const {
  if (tiers.empty()) return;
  const auto joined = [&](const Tables& indexes, std::string_view between) {
    std::vector<std::string_view> names;
    for (const std::size_t table : indexes) names.emplace_back(tables[table].name);
    return fmt::format("{}", fmt::join(names, between));
  };
  const Tables& innermost = tiers.back().inside;
  std::string text = innermost.size() == 1 ? joined(innermost, "") : fmt::format("({})", joined(innermost, " | "));
  for (auto tier = tiers.rbegin(); tier != tiers.rend(); ++tier) {
    const bool is_file = tier + 1 == tiers.rend();
    text += is_file && tier->openers.empty() && tier->closers.empty() ? '+' : '*';
    if (!tier->openers.empty()) text = fmt::format("{} {}", joined(tier->openers, " "), text);
    if (!tier->closers.empty()) text = fmt::format("{} {}", text, joined(tier->closers, " "));
    if (!is_file) text = fmt::format("({})", text);
  }
  spec.structure = text;
  for (const Tier& batch : std::span{tiers}.subspan(1)) {
    for (const Tables* const children : {&batch.inside, &batch.closers}) {
      for (const std::size_t child : *children) {
        record_named(spec, tables[child].name).parent = {tables[batch.openers[0]].name};
      }
    }
  }
}

Nesting find_nesting(const Input& input, const Layout& layout) {
  const std::vector<const RecordSpec*> records = ordered_records(layout.spec());
  if (std::ranges::count_if(records, [](const RecordSpec* record) { return record != nullptr; }) < 2) return {};
  Order order{records.size()};
  static_cast<void>(input.read(layout, {.rejects = false, .order = true}, [&](const Batch& batch) {
    in_file_order(batch, [&](std::size_t table, std::size_t, std::size_t count) {
      if (table < records.size() && records[table] != nullptr) order.add(table, count);
    });
    return true;
  }));
  const auto is_seen = [&](const RecordSpec* const& record) {
    return record == nullptr || order.count(static_cast<std::size_t>(&record - records.data())) > 0;
  };
  if (order.seen().empty()) return {};
  Nesting nesting{{file_of(order, records)}};
  while (auto batch = batch_of(order, nesting.tiers.back().inside)) nesting.tiers.push_back(std::move(*batch));
  // A type with no record, such as the rows under a lone header, may come anywhere inside.
  for (const RecordSpec* const& record : records) {
    if (is_seen(record)) continue;
    for (Tier& tier : nesting.tiers) tier.inside.push_back(static_cast<std::size_t>(&record - records.data()));
  }
  const Tier& file = nesting.tiers.front();
  return nesting.tiers.size() > 1 || !file.openers.empty() || !file.closers.empty() ? nesting : Nesting{};
}

}  // namespace rowcall::detail::infer
