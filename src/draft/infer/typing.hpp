// The type that all the values of one column allow.
#pragma once

#include <string>
#include <vector>

#include <rowcall/types.hpp>

namespace rowcall::detail::infer {

struct Typing {
  Type type = Type::text;
  int scale = 0;
  char decimal_mark = 0;  ///< 0 if no value shows it.
  std::string thousands_mark{};
  std::vector<std::string> formats{};
  bool utc = false;
  std::vector<std::string> nulls{};
  std::string note{};  ///< What follows the column's name in a note.
};

}  // namespace rowcall::detail::infer
