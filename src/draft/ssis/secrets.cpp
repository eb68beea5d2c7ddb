#include "draft/ssis/secrets.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <rowcall/values/characters.hpp>

#include "draft/ssis/xml.hpp"
#include "value/text.hpp"

namespace rowcall::detail::ssis {
namespace {

std::vector<std::string_view> pieces_of(std::string_view text, std::string_view marks) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(marks, begin), text.size());
    pieces.push_back(chars::trim_blanks(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return pieces;
}

/// The values of `Password=...;` and the like, even if empty, and the password of `scheme://user:password@host`.
std::vector<std::string_view> passwords_in(std::string_view text) {
  std::vector<std::string_view> passwords;
  for (const std::string_view pair : pieces_of(text, ";&?")) {
    const std::size_t mark = pair.find_first_of("=:");
    if (mark == std::string_view::npos) continue;
    if (names_a_secret(pair.substr(0, mark))) passwords.push_back(chars::trim_blanks(pair.substr(mark + 1)));
    const std::size_t scheme = pair.find("://");
    if (scheme == std::string_view::npos) continue;
    const std::size_t colon = pair.find(':', scheme + 1);
    const std::size_t at = pair.find('@', colon);
    if (at != std::string_view::npos) passwords.push_back(pair.substr(colon + 1, at - colon - 1));
  }
  return passwords;
}

/// The attributes of an element, and in the older style its name, say whether its text is secret.
bool is_marked(Element element) {
  return std::ranges::any_of(element.attributes(), [](pugi::xml_attribute attribute) {
    const std::string_view name = attribute.name();
    const std::string_view value = attribute.value();
    if (name.ends_with("Sensitive")) return value != "0" && !chars::same_letters(value, "false");
    return (name.ends_with("Name") || name == "name") && names_a_secret(value);
  });
}

}  // namespace

bool names_a_secret(std::string_view name) {
  constexpr auto words =
      std::to_array<std::string_view>({"password", "passwd", "passphrase", "pwd", "secret", "token", "apikey",
                                       "accountkey", "accesskey", "credential", "authorization"});
  std::string letters = to_lower(name);
  std::erase_if(letters, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return std::ranges::any_of(words, [&](std::string_view word) { return letters.find(word) != std::string::npos; });
}

std::set<std::string> secrets_in(pugi::xml_node root) {
  std::set<std::string> secrets;
  const auto take_passwords = [&](std::string_view text) {
    for (const std::string_view password : passwords_in(text)) secrets.emplace(password);
  };
  for (Element element = root; element; element = next_within(element, root)) {
    take_passwords(element.value());
    for (const pugi::xml_attribute attribute : element.attributes()) {
      if (names_a_secret(attribute.name())) secrets.emplace(attribute.value());
      if (std::string_view{attribute.name()}.ends_with("ConnectionString")) take_passwords(attribute.value());
    }
    const std::string_view name = name_of(element);
    const bool is_variable = name == "Variable" || name == "PackageParameter";
    if (!is_marked(element) && !(is_variable && names_a_secret(setting(element, "ObjectName")))) continue;
    secrets.emplace(element.child_value());
    secrets.emplace(setting(element, "ParameterValue"));
    for (const Element value : children(element, "VariableValue")) secrets.emplace(value.child_value());
  }
  // Flags, such as SavePassword="1".
  std::erase_if(secrets, [](const std::string& one) {
    return one.size() < 3 || to_lower(one) == "true" || to_lower(one) == "false";
  });
  return secrets;
}

bool holds_a_secret(std::string_view text, const std::set<std::string>& known) {
  const auto is_known = [&](std::string_view word) { return known.contains(std::string(word)); };
  return is_known(text) || !passwords_in(text).empty() ||
         std::ranges::any_of(pieces_of(text, " =:;,/@&|'\""), is_known);
}

}  // namespace rowcall::detail::ssis
