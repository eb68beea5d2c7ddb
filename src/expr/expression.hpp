// A type-checked expression, evaluated a column at a time.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include <rowcall/column.hpp>
#include <rowcall/types.hpp>

#include "expr/syntax.hpp"
#include "value/arena.hpp"

namespace rowcall::expr {

/// A value that comes from outside the expression: `inputs[slot]` when it is evaluated.
struct Binding {
  std::size_t slot = 0;
  ValueType type;
  bool nullable = true;
};

/// Asked about each node, parents first. It binds the nodes that it supplies (names, totals, `field(N)`, `today()`,
/// `now()`), whose children are then not visited, and throws `SourceError` for those that are not allowed.
using Resolver = std::function<std::optional<Binding>(const Node&)>;

/// A column, or one cell that stands for every row. The 64 bytes after any text value may be read.
struct Operand {
  Column column;
  bool constant = false;
};

struct Step;

class Expression {
 public:
  /// Throws `SourceError`. With `as`, the result is converted as `cast` would, but fails where that would round.
  Expression(const Node& root, const Resolver& resolve, std::optional<ValueType> as = {});

  ValueType type() const;
  /// May it give null, although no input that is not nullable does?
  bool nullable() const;
  /// May it give a failed cell, although no input has one?
  bool can_fail() const;

  /// Gives `rows` cells, which may share memory with the inputs. A fault is a failed cell, which passes up through
  /// whatever needs its value; a branch that is not taken, or an `and` or `or` already decided, does not need it.
  Column evaluate(std::span<const Operand> inputs, std::size_t rows, detail::Arena& arena) const;

 private:
  std::shared_ptr<const Step> root_;
};

}  // namespace rowcall::expr
