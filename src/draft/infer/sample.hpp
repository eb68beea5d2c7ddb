// The part of a file from which its shape is worked out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "draft/infer/input.hpp"

namespace rowcall::detail::infer {

/// Whole lines, in UTF-8.
struct Sample {
  std::string head;
  std::string strays;  ///< Records from further on that an earlier sketch did not fit.
  std::string tail;    ///< Empty if the head is the whole file.
  bool whole = true;

  std::string text() const { return head + strays + tail; }
};

/// Throws `UsageError` if the input is empty or is not text.
Sample take_sample(const Input& input);

using Lines = std::vector<std::string_view>;

Lines lines_of(std::string_view text);

}  // namespace rowcall::detail::infer
