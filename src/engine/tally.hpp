// Builds the report from the blocks as they are delivered.
#pragma once

#include <array>
#include <vector>

#include "engine/block.hpp"

namespace rowcall::detail {

class Tally {
 public:
  explicit Tally(const Plan& plan);

  void add(Problem problem);
  void add(const Block& block);

  /// `complete`: the last block was added, and the caller saw it all.
  Report report(const Setup& setup, bool complete) const;

 private:
  /// A heap of the first problems of one code and level.
  std::vector<Problem>& shortlist(Code code, Level level);
  void consider(Problem problem);

  Report report_;
  bool file_fault_ = false;
  std::array<std::vector<Problem>, 2 * code_names.size()> shortlists_;
};

}  // namespace rowcall::detail
