// Compares the names in a header with a record's fields.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/setup.hpp"

namespace rowcall::detail {

struct HeaderMatch {
  std::vector<std::uint32_t> places;  ///< Of each field.
  std::string faults;                 ///< What differs; empty if the header will do.
  std::string warnings;
};

class HeaderMatcher {
 public:
  using Names = std::span<const std::string>;

  explicit HeaderMatcher(const RecordPlan& record);

  std::size_t column_count() const { return fields_.size(); }
  /// How many of the record's columns are among them.
  std::size_t shared_names(Names names) const;
  /// Is each column there, unless it has a default?
  bool names_every_column(Names names) const;
  HeaderMatch match(Names names) const;

 private:
  /// The first place of each field.
  std::vector<std::uint32_t> places_in(Names names) const;
  std::string exact_difference(Names names) const;

  const RecordPlan& record_;
  std::unordered_map<std::string, std::size_t> fields_;  // By name in lower case.
};

/// Gives a record that lists no fields a text column for each name, and the setup a layout and a heading to match.
/// Says what is wrong if that cannot be done.
std::string add_columns(Setup& setup, std::span<const std::string> names);

}  // namespace rowcall::detail
