// What must not be printed. The only values that pass from a package to a draft are the literals of its expressions.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace pugi {
class xml_node;
}

namespace rowcall::detail::ssis {

/// Values that are marked sensitive or named like a secret, and the passwords in connection strings.
std::set<std::string> secrets_in(pugi::xml_node root);

/// Such as `DbPassword` or `api_key`.
bool names_a_secret(std::string_view name);

/// Is it one of `known`, or does it hold one as a word, or a password as connection strings and URLs do?
bool holds_a_secret(std::string_view text, const std::set<std::string>& known);

}  // namespace rowcall::detail::ssis
