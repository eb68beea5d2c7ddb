// Assembles a syntax tree from the grammar's actions. Finished nodes wait on a stack until their parent closes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "expr/syntax.hpp"

namespace rowcall::expr {

class TreeBuilder {
 public:
  explicit TreeBuilder(std::string_view text);

  /// Notes the token just read, to which the calls below refer.
  void token(std::string_view text) { token_ = text; }

  void number();
  void text();
  void truth_or_null();
  void star();
  void name();
  /// The token is the name, and the name before it was the qualifier.
  void qualify();
  /// The token is the text of a literal, and the name before it was the type.
  void typed_text();

  /// Starts a node at the token. An empty `name` stands for the token in lower case.
  void open(Node::Kind kind, std::string_view name = {});
  /// The same, but the last finished node is the first argument.
  void open_after(Node::Kind kind, std::string_view name = {});
  /// Ends the open node at the token.
  void close();
  /// Ends the open parenthesis, which leaves no node of its own.
  void close_group();

  /// These describe the open node.
  void rename(std::string_view name);
  void interval_unit();
  void type_name();
  void type_parameter();
  void close_cast();

  /// Bound the parser's recursion.
  void enter();
  void leave() { --nesting_; }

  [[noreturn]] void expected(std::string_view what, const char* place) const;

  Node finish();

 private:
  struct Finished {
    Node node;
    int height = 1;
  };
  struct Open {
    Node node;
    std::size_t first_argument = 0;
  };

  Span token_span() const;
  Node& leaf(Node::Kind kind);
  Value read_number() const;
  [[noreturn]] void fail(std::string_view message) const;

  std::string_view text_;
  std::string_view token_;
  std::vector<Finished> finished_;
  std::vector<Open> open_;
  std::vector<int> type_parameters_;
  int nesting_ = 0;
};

}  // namespace rowcall::expr
