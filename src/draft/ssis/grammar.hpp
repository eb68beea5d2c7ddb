// An SSIS expression as the steps that work it out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace rowcall::detail::ssis {

/// Why an expression is not carried over, as a clause. It quotes no literal.
class Untranslatable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Step {
  enum class Kind : std::uint8_t { number, text, name, lineage, variable, call, cast, null, unary, binary, choice };
  Kind kind;
  std::string_view text;     ///< As written, less any quotes or brackets. Of a cast or a null: its type, after `DT_`.
  std::size_t operands = 0;  ///< How many of the latest results it takes.
};

/// In postfix order. Throws `Untranslatable`.
std::vector<Step> parse_expression(std::string_view source);

}  // namespace rowcall::detail::ssis
