// What the parser and the type checker share: reading values from text, and saying where a fault is.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <rowcall/types.hpp>

#include "expr/syntax.hpp"

namespace rowcall::expr {

SourceError error_at(std::size_t offset, std::string_view message);

/// Text, for null.
ValueType type_of(const Value& value);

/// Reads `text`, less the blanks around it, as a field with no options would. Null if it cannot be read.
Value read_as(ValueType type, std::string_view text, std::string* why = nullptr);

/// An int, or else a decimal with as many places as `text` writes. Null if it is neither.
Value read_exact_number(std::string_view text);

}  // namespace rowcall::expr
