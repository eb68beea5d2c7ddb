// What must not be printed. The only values that pass from a package to a draft are the literals of its expressions.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

namespace pugi {
class xml_node;
}

namespace rowcall::detail::ssis {

using Secrets = std::set<std::string, std::less<>>;

/// Values that are marked sensitive or named like a secret, and the passwords in connection strings.
Secrets secrets_in(pugi::xml_node root);

/// Such as `DbPassword` or `api_key`.
bool names_a_secret(std::string_view name);

/// Does it hold one of `known`, or a password as connection strings and URLs do?
bool holds_a_secret(std::string_view text, const Secrets& known);

}  // namespace rowcall::detail::ssis
