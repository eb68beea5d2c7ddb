// Chooses files before they are read: by a layout's `file_name`, and by a condition on what is known of each.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/export.hpp>
#include <rowcall/layout.hpp>
#include <rowcall/schema.hpp>
#include <rowcall/types.hpp>

namespace rowcall {

/// What a condition sees as `file.created` and so on. What is not known is null.
struct FileFacts {
  std::optional<DateTime> created{};
  std::optional<DateTime> modified{};
  std::optional<DateTime> accessed{};
  std::optional<std::int64_t> size{};
  std::optional<bool> read_only{};
};

/// It never changes, is cheap to copy, and can be shared between threads.
class ROWCALL_API FileSelector {
 public:
  /// `select` is a condition over `file.name`, the name's captures, the facts, `today()` and `now()`. A capture hides
  /// a fact of the same name. Throws `UsageError`.
  explicit FileSelector(const Layout& layout, std::optional<std::string_view> select = {});

  const std::vector<ColumnSchema>& captures() const;

  /// What the condition reads, such as `file.size` and `today()`.
  const std::vector<std::string>& inputs() const;

  /// The value of each capture, if the name fits. Any name fits a layout with no `file_name`.
  std::optional<std::vector<Value>> match(std::string_view name) const;

  /// Does the name fit, and is the condition true? `now` is on the same clock as the facts. Throws `Error` if the
  /// condition cannot be worked out for this file.
  bool selects(std::string_view name, const FileFacts& facts, DateTime now) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace rowcall
