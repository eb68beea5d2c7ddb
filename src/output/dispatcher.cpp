#include "output/dispatcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <rowcall/errors.hpp>

namespace rowcall::detail {

void Dispatcher::Route::bind(const TableSchema& table) {
  places.clear();
  for (std::size_t i = 0; i < to.names.size(); ++i) {
    places.push_back(find_column(table, to.names[i], to.needs[i].type, to.needs[i].takes_null));
  }
  named.resize(places.size());
  bound = true;
}

Flow Dispatcher::Route::deliver(std::size_t count) {
  const std::size_t begin = std::exchange(next, next + count);
  return to.handler->deliver(share, begin, next);
}

Dispatcher::Dispatcher(Layout layout) : layout_(std::move(layout)), routes_(layout_.tables().size() + 1) {
  columns_.reserve(layout_.tables().size());
  for (const TableSchema& table : layout_.tables()) columns_.emplace_back(table, Rows{});
}

void Dispatcher::subscribe(std::string_view record, Subscription subscription) {
  const std::size_t table = find_table(layout_.tables(), record);
  if (routes_[table].to.handler) throw UsageError(fmt::format("{} already has a callback", record));
  if (subscription.names.size() != subscription.needs.size()) {
    throw UsageError(fmt::format("the callback for {} needs one parameter for each named column: it has {} for {}",
                                 record, subscription.needs.size(), subscription.names.size()));
  }
  Route route;
  route.to = std::move(subscription);
  if (!layout_.tables()[table].from_header) route.bind(layout_.tables()[table]);
  routes_[table] = std::move(route);
}

void Dispatcher::subscribe_to_rejects(std::unique_ptr<Handler> handler) {
  if (routes_.back().to.handler) throw UsageError("rejects already have a callback");
  routes_.back().to.handler = std::move(handler);
}

Wants Dispatcher::start_file() {
  Wants wants{.rows = false, .rejects = routes_.back().to.handler != nullptr};
  for (std::size_t table = 0; table < columns_.size(); ++table) {
    if (layout_.tables()[table].from_header) routes_[table].bound = false;
    if (routes_[table].to.handler) wants.rows = true;
  }
  in_order_ = std::count_if(routes_.begin(), routes_.end(), [](const Route& route) { return route.one_by_one(); }) > 1;
  wants.order = in_order_;
  return wants;
}

void Dispatcher::share_out(const Batch& batch) {
  for (std::size_t table = 0; table < columns_.size(); ++table) {
    Route& route = routes_[table];
    route.next = 0;
    route.size = route.to.handler && table < batch.tables.size() ? batch.tables[table].size : 0;
    if (route.size == 0) continue;
    const Rows& rows = batch.tables[table];
    if (!route.bound) route.bind(*rows.schema);
    for (std::size_t i = 0; i < route.places.size(); ++i) route.named[i] = rows.columns[route.places[i]];
    columns_[table] = Columns(layout_.tables()[table], rows);
    route.share = {&columns_[table], route.named, {}};
  }
  Route& rejects = routes_.back();
  rejects.next = 0;
  rejects.size = rejects.to.handler ? batch.rejects.size() : 0;
  rejects.share.rejects = batch.rejects;
}

Flow Dispatcher::deliver(const Batch& batch) {
  share_out(batch);
  if (in_order_) {
    for (const Stretch& stretch : batch.order) {
      Route& route = stretch.table == Stretch::rejects ? routes_.back() : routes_[stretch.table];
      if (route.one_by_one() && route.deliver(stretch.size) == Flow::stop) return Flow::stop;
    }
  }
  // What is left needs no order: whole columns, or the only handler of single records.
  for (Route& route : routes_) {
    if (route.next < route.size && route.deliver(route.size - route.next) == Flow::stop) return Flow::stop;
  }
  return Flow::proceed;
}

void Dispatcher::check_headers(std::span<const TableSchema> tables) {
  for (std::size_t table = 0; table < tables.size(); ++table) {
    if (!routes_[table].bound && !tables[table].columns.empty()) routes_[table].bind(tables[table]);
  }
}

}  // namespace rowcall::detail
