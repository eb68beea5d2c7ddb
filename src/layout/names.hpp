// The names of a layout's records, or of one record's fields, or of its params.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "layout/path.hpp"

namespace rowcall::detail {

class Names {
 public:
  /// Throws `LayoutError` if the name is empty, cannot be printed, or is taken.
  void add(const std::string& name, std::size_t index, const Path& path);

  std::optional<std::size_t> find(const std::string& name) const;

  /// `; did you mean "amount"?`, or nothing.
  std::string hint(std::string_view word) const;

 private:
  std::unordered_map<std::string, std::size_t> indexes_;
};

/// Refuses names that differ only in letter case, which headers, keys, databases and some file systems ignore.
class CaselessNames {
 public:
  /// `what` is their plural, for the message.
  explicit CaselessNames(std::string_view what) : what_(what) {}

  void add(const std::string& name, const Path& path);

 private:
  std::string_view what_;
  std::unordered_map<std::string, std::string> spellings_;
};

}  // namespace rowcall::detail
