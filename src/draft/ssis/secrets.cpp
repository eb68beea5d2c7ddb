#include "draft/ssis/secrets.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <vector>

#include <rowcall/values/characters.hpp>

#include "draft/pieces.hpp"
#include "draft/ssis/xml.hpp"
#include "value/text.hpp"

namespace rowcall::detail::ssis {
namespace {

/// A secret of this size is looked for anywhere in a text, and a shorter one only as a word.
constexpr std::size_t telling_size = 6;

std::string_view unquoted(std::string_view value) {
  if (value.find_first_of("\"'{") == 0) value.remove_prefix(1);
  return value.substr(0, value.find_last_not_of("\"'}") + 1);
}

/// The values of `Password=...;` and the like, even if empty, and the password of `scheme://user:password@host`.
std::vector<std::string_view> passwords_in(std::string_view text) {
  std::vector<std::string_view> passwords;
  // `&` and `?` part the pairs of a URL, but may stand in the password of a connection string.
  for (const std::string_view marks : {";", ";&?"}) {
    for (const std::string_view pair : pieces_of(text, marks)) {
      const std::size_t mark = pair.find_first_of("=:");
      if (mark == std::string_view::npos) continue;
      if (names_a_secret(pair.substr(0, mark)))
        passwords.push_back(unquoted(chars::trim_blanks(pair.substr(mark + 1))));
      const std::size_t scheme = pair.find("://");
      if (scheme == std::string_view::npos) continue;
      const std::size_t colon = pair.find(':', scheme + 1);
      const std::size_t at = pair.rfind('@');
      if (at != std::string_view::npos && at > colon) passwords.push_back(pair.substr(colon + 1, at - colon - 1));
    }
  }
  return passwords;
}

/// Leaves no secret that starts with a telling one, so that only its neighbour in order can be the start of a text.
void drop_longer_forms(Secrets& secrets) {
  for (auto secret = secrets.begin(); secret != secrets.end(); ++secret) {
    auto next = std::next(secret);
    while (secret->size() >= telling_size && next != secrets.end() && next->starts_with(*secret)) {
      next = secrets.erase(next);
    }
  }
}

bool starts_with_a_secret(std::string_view text, const Secrets& known) {
  auto nearest = known.upper_bound(text);
  if (nearest == known.begin()) return false;
  --nearest;
  return nearest->size() >= telling_size && text.starts_with(*nearest);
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

Secrets secrets_in(pugi::xml_node root) {
  Secrets secrets;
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
  drop_longer_forms(secrets);
  return secrets;
}

bool holds_a_secret(std::string_view text, const Secrets& known) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (starts_with_a_secret(text.substr(at), known)) return true;
  }
  const auto is_known = [&](std::string_view word) { return known.contains(word); };
  return is_known(text) || !passwords_in(text).empty() ||
         std::ranges::any_of(pieces_of(text, " =:;,/@&|'\""), is_known);
}

}  // namespace rowcall::detail::ssis
