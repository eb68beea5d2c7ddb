// The syntax tree of an expression.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/types.hpp>

namespace rowcall::expr {

/// A fault in an expression, a pattern or a structure. The layout's compiler adds the JSON path.
class SourceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Node {
  enum class Kind : std::uint8_t {
    literal,    ///< `value`.
    name,       ///< `name`, or `qualifier.name`.
    star,       ///< The argument of `count(*)`.
    call,       ///< The function `name`, in lower case, on `arguments`.
    filter,     ///< `arguments[0] filter (where arguments[1])`.
    operation,  ///< The operator or keyword form `name` (`=`, `<>`, `and`, `in`, `case`...) on `arguments`.
    cast,       ///< `arguments[0]` as `type`. For `decimal(p, s)`, `value` is p.
  };
  Kind kind = Kind::literal;
  std::string name;
  std::string qualifier;  ///< Of the operation `interval`: its unit.
  Value value;
  ValueType type;
  std::vector<Node> arguments;
  Span source;  ///< Where it stands in the expression's text.
};

/// Throws `SourceError`.
Node parse(std::string_view text);

}  // namespace rowcall::expr
