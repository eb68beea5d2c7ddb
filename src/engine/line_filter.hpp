// What the first bytes of a line already tell about it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <rowcall/frame/row.hpp>

#include "engine/kind.hpp"
#include "layout/plan.hpp"

namespace rowcall::detail {

class LineFilter {
 public:
  LineFilter() = default;
  /// `header` is empty if there is none. `rest` is the kind of a line that no record type claims.
  LineFilter(const Plan& plan, const Dialect& dialect, std::string_view header, Kind rest);

  /// `kinds::undecided` if it takes more than the first byte.
  Kind kind_of(const char* line) const { return kinds_[static_cast<std::uint8_t>(line[0])]; }

  /// False only if the line is not blank, a comment, the header or a pattern's.
  bool is_odd(const char* line) const {
    const auto first = static_cast<std::uint8_t>(line[0]);
    return (may_be_blank_[first] | (first_[first] & second_[static_cast<std::uint8_t>(line[1])])) != 0;
  }

 private:
  void let_through(std::string_view prefix);
  void decide_by_tags(const Plan& plan, const Dialect& dialect, Kind rest);

  std::array<Kind, 256> kinds_{};
  // Each prefix has a bit, which is set for its first and its second byte.
  std::array<std::uint8_t, 256> may_be_blank_{}, first_{}, second_{};
  unsigned prefixes_ = 0;
};

/// Is each of the tag's values exactly the first bytes of a line, with nothing to cut, trim or replace?
bool stands_first(const Plan& plan, const RecordPlan& record, const Field& tag);

/// Does more than this tag decide whether a line is of this type?
bool has_tests_besides(const RecordPlan& record, const Field& tag);

}  // namespace rowcall::detail
