// Hands each batch's rows and rejects to their handlers.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/callback.hpp>
#include <rowcall/layout.hpp>
#include <rowcall/reader.hpp>

namespace rowcall::detail {

/// A handler for one table, and what it asked for.
struct Subscription {
  std::unique_ptr<Handler> handler{};
  std::vector<std::string> names{};
  std::span<const Need> needs{};  ///< One for each name.
  bool whole_columns = false;
};

class Dispatcher {
 public:
  explicit Dispatcher(Layout layout);

  const Layout& layout() const { return layout_; }

  /// Each throws `UsageError`, and then changes nothing.
  void subscribe(std::string_view record, Subscription subscription);
  void subscribe_to_rejects(std::unique_ptr<Handler> handler);

  /// Forgets the last file's headers, and says what the reader of the next one must give.
  Wants start_file();
  Flow deliver(const Batch& batch);
  /// Checks the names asked of tables that had a header but no rows.
  void check_headers(std::span<const TableSchema> tables);

 private:
  struct Route {
    Subscription to;
    bool bound = false;
    std::vector<std::size_t> places;  ///< Of the named columns, once bound.
    std::vector<Column> named;
    Share share;
    std::size_t next = 0;  ///< Rows or rejects: the first not yet delivered, and how many the batch has.
    std::size_t size = 0;

    bool one_by_one() const { return to.handler && !to.whole_columns; }
    void bind(const TableSchema& table);
    Flow deliver(std::size_t count);
  };

  void share_out(const Batch& batch);

  Layout layout_;
  std::vector<Route> routes_;  ///< One for each table, then one for rejects.
  std::vector<Columns> columns_;
  bool in_order_ = false;
};

}  // namespace rowcall::detail
