// A package's elements, in either style: settings are attributes since 2012, and `Property` children before.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

namespace rowcall::detail::ssis {

using Element = pugi::xml_node;

/// Throws `UsageError`.
pugi::xml_document parse_package(std::string_view xml);

/// Without its namespace prefix, as are all names here.
std::string_view name_of(Element element);

/// The next element in document order, or an empty one after the last that `root` holds.
Element next_within(Element element, Element root);

/// The children called `name`, and those of a child that only lists them, which is called `name` and `s`.
std::vector<Element> children(Element parent, std::string_view name);

/// An attribute or a property.
std::optional<std::string_view> find_setting(Element element, std::string_view name);

/// Each gives nothing, 0 or `usual` where the setting is absent, and throws `UsageError` where it is of another type.
std::string_view setting(Element element, std::string_view name);
std::size_t number_setting(Element element, std::string_view name);
bool flag_setting(Element element, std::string_view name, bool usual = false);

}  // namespace rowcall::detail::ssis
