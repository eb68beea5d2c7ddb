// A part of an SSIS expression, in rowcall's language. Each operation on terms either gives what SSIS gives wherever
// SSIS gives a value, or throws `Untranslatable`.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <rowcall/types.hpp>

#include "draft/ssis/package.hpp"
#include "draft/ssis/types.hpp"

namespace rowcall::detail::ssis {

/// How tightly a term's outermost operator binds.
enum class Rank : std::uint8_t {
  disjunction,
  conjunction,
  negation,
  comparison,
  concatenation,
  sum,
  product,
  sign,
  atom
};

struct Term {
  std::string text{};
  ValueType type{};  ///< The scale is the one that SSIS gives it.
  Rank rank = Rank::atom;
  bool nullable = false;                 ///< It may be null, or fail.
  bool is_small = false;                 ///< An integer of at most 32 bits.
  std::optional<std::int64_t> whole{};   ///< Of a number literal with no fraction.
  std::optional<std::string> literal{};  ///< Of a text literal.
  /// Of `FINDSTRING(text, literal, 1)`: `text` is the text and `literal` the literal, as only comparisons can take it.
  bool is_search = false;

  /// Its text as the operand of an operator that needs at least this rank.
  std::string as(Rank least) const;
};

/// What a conversion depends on.
struct Conversion {
  const Locale* locale = nullptr;  ///< Null if it is not known.
  bool truncates = false;          ///< Text that is too long is cut, rather than an error.
};

/// A value of this type that is read from a field or a param.
Term term_of(std::string text, const DataType& type, bool nullable);
Term number_literal(std::string_view numeral);
Term text_literal(std::string value);

Term apply_unary(std::string_view operation, const Term& operand);
Term apply_binary(std::string_view operation, const Term& left, const Term& right);
Term apply_choice(const Term& condition, const Term& yes, const Term& no);
Term apply_function(std::string_view name, std::span<const Term> arguments);
Term apply_cast(const DataType& type, const Term& operand, const Conversion& conversion);

/// The type that both can be. Throws `Untranslatable` if there is none.
ValueType common_type(const Term& left, const Term& right);

/// As `cast` spells it.
std::string spelling_of(ValueType type);

}  // namespace rowcall::detail::ssis
