// What all the values of one column have in common, in constant memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/column.hpp>

#include "draft/infer/moment_profile.hpp"
#include "draft/infer/number_profile.hpp"
#include "draft/infer/typing.hpp"

namespace rowcall::detail::infer {

class ColumnProfile {
 public:
  explicit ColumnProfile(bool is_capture) : moments_(is_capture) {}

  /// `column` is text.
  void add(const Column& column);

  /// With `among_commas`, the file is of the kind where `1.234` may be a whole number.
  Typing typing(bool among_commas) const;
  /// The int or decimal that it would be if a total showed it to be one; else text.
  Typing as_number(bool among_commas) const;

  bool has_nulls() const { return has_nulls_; }
  /// Does some value start with a blank? Known only while it may be other than text.
  bool is_right_aligned() const { return right_aligned_; }
  bool has_decimal_comma() const { return comma_.fits() && !point_.fits() && comma_.has_point(); }

 private:
  void add(std::string_view value);
  void add_truth(std::string_view value);
  bool has_unclear_marks(bool among_commas) const;
  const NumberProfile& numbers() const { return point_.fits() ? point_ : comma_; }
  Typing with_nulls(Typing typing) const;

  NumberProfile point_{'.'};
  NumberProfile comma_{','};
  MomentProfile moments_;
  bool may_be_bool_ = true;
  bool has_true_ = false;
  bool has_false_ = false;
  bool spells_truth_ = false;
  bool says_yes_or_no_ = false;
  bool says_true_or_false_ = false;

  std::uint64_t values_ = 0;
  bool has_nulls_ = false;
  bool right_aligned_ = false;
  std::vector<std::string> null_words_;
  std::vector<std::string> null_dates_;
  std::string spoiler_;  ///< The value that left text as the only type.
};

/// A usual way to write that there is no value.
bool is_null_word(std::string_view value);

}  // namespace rowcall::detail::infer
