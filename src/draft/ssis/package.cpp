#include "draft/ssis/package.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include <rowcall/errors.hpp>
#include <rowcall/values/characters.hpp>

#include "draft/ssis/secrets.hpp"
#include "draft/ssis/types.hpp"
#include "draft/ssis/xml.hpp"
#include "value/text.hpp"

namespace rowcall::detail::ssis {
namespace {

/// `_x000D_` is a character by its code.
std::string unescaped(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const bool framed = text.size() >= 7 && text.starts_with("_x") && text[6] == '_';
    const auto character = framed ? hex_character(text.substr(2)) : std::nullopt;
    plain += character.value_or(std::string(1, text.front()));
    text.remove_prefix(character ? 7 : 1);
  }
  return plain;
}

std::string object_name(Element element) { return printable(setting(element, "ObjectName")); }

Element choose_connection(const std::vector<Element>& managers, const std::optional<std::string>& wanted) {
  if (managers.empty()) {
    throw UsageError("it has no flat-file connection; one that a project shares is in a .conmgr file of its own");
  }
  if (!wanted && managers.size() == 1) return managers.front();
  std::vector<std::string> names;
  std::vector<Element> alike;
  for (const Element manager : managers) {
    const std::string name = object_name(manager);
    if (name == wanted) return manager;
    if (wanted && to_lower(name) == to_lower(*wanted)) alike.push_back(manager);
    names.push_back(in_quotes(name));
  }
  if (alike.size() == 1) return alike.front();
  const std::string fault =
      wanted ? fmt::format("no flat-file connection is named {}", in_quotes(*wanted)) : "it has several flat files";
  throw UsageError(fmt::format("{}; the option \"connection\" picks one of {}", fault, fmt::join(names, ", ")));
}

FileColumn read_file_column(Element element) {
  return {.name = object_name(element),
          .type = {number_setting(element, "DataType"), number_setting(element, "DataScale"),
                   number_setting(element, "MaximumWidth")},
          .delimited = setting(element, "ColumnType") == "Delimited",
          .delimiter = unescaped(setting(element, "ColumnDelimiter")),
          .width = number_setting(element, "ColumnWidth"),
          .qualified = flag_setting(element, "TextQualified")};
}

Connection read_connection(Element manager) {
  Element inner;
  for (const Element data : children(manager, "ObjectData")) {
    for (const Element found : children(data, "ConnectionManager")) inner = found;
  }
  Connection connection;
  connection.name = object_name(manager);
  connection.format = find_setting(inner, "Format").value_or("Delimited");
  connection.locale = number_setting(inner, "LocaleID");
  connection.code_page = number_setting(inner, "CodePage");
  connection.unicode = flag_setting(inner, "Unicode");
  connection.names_row = flag_setting(inner, "ColumnNamesInFirstDataRow");
  connection.closes_short_rows = flag_setting(inner, "AlwaysCheckForRowDelimiters", true);
  connection.header_rows = number_setting(inner, "HeaderRowsToSkip");
  connection.data_rows_skipped = number_setting(inner, "DataRowsToSkip");
  connection.header_delimiter = unescaped(setting(inner, "HeaderRowDelimiter"));
  connection.row_delimiter = unescaped(setting(inner, "RowDelimiter"));
  connection.qualifier = unescaped(setting(inner, "TextQualifier"));
  if (connection.qualifier == "<none>") connection.qualifier.clear();
  for (const Element expression : children(manager, "PropertyExpression")) {
    const std::string_view name = setting(expression, "Name");
    if (name != "ConnectionString") connection.computed_settings.emplace_back(name);
  }
  for (const Element column : children(inner, "FlatFileColumn")) connection.columns.push_back(read_file_column(column));
  return connection;
}

/// What other elements of a data flow call it.
std::string_view id_of(Element element) { return find_setting(element, "refId").value_or(setting(element, "id")); }

Disposition disposition(Element element, std::string_view name) {
  const std::string_view word = setting(element, name);
  if (word == "IgnoreFailure") return Disposition::ignore;
  return word == "RedirectRow" ? Disposition::redirect : Disposition::fail;
}

/// The form with lineage ids is the one that runs.
std::optional<std::string> expression_of(Element element) {
  for (const std::string_view name : {"Expression", "FriendlyExpression"}) {
    if (const std::string_view text = setting(element, name); !text.empty()) return std::string(text);
  }
  const auto converted = find_setting(element, "SourceInputColumnLineageID");
  if (!converted) return std::nullopt;
  return fmt::format("{}{}", converted->starts_with('#') ? "" : "#", *converted);
}

FlowColumn read_flow_column(Element element) {
  FlowColumn column;
  column.name = printable(find_setting(element, "name").value_or(setting(element, "cachedName")));
  column.lineage = setting(element, "lineageId");
  const TypeInfo* const type = find_type(setting(element, "dataType"));
  column.type = {type != nullptr ? type->code : 0, number_setting(element, "scale"), number_setting(element, "length")};
  column.expression = expression_of(element);
  column.replaces = name_of(element) == "inputColumn";
  column.fast_parse = flag_setting(element, "FastParse");
  column.on_error = disposition(element, "errorRowDisposition");
  column.on_truncation = disposition(element, "truncationRowDisposition");
  return column;
}

/// Class ids change with each release, so the older ones are known by their properties.
Component::Kind kind_of(Element element, const Component& component) {
  const std::string_view id = setting(element, "componentClassID");
  const auto is = [&](std::string_view word) { return id.find(word) != std::string_view::npos; };
  const auto computed = [](const FlowColumn& column) { return column.expression.has_value(); };
  const auto conditional = [](const Output& output) { return output.condition.has_value(); };
  if (is("FlatFileSource") || find_setting(element, "RetainNulls")) return Component::Kind::source;
  if (std::ranges::any_of(component.outputs, conditional)) return Component::Kind::split;
  if (!component.columns.empty() && std::ranges::all_of(component.columns, computed)) return Component::Kind::deriving;
  const bool counts = find_setting(element, "VariableName") && !component.outputs.empty() && component.columns.empty();
  return counts || is("Multicast") || is("DerivedColumn") ? Component::Kind::passing : Component::Kind::other;
}

using Places = std::unordered_map<std::string_view, std::size_t>;

Component read_component(Element element, const Places& fed_by_output) {
  Component component;
  component.name = printable(setting(element, "name"));
  component.locale = number_setting(element, "localeId");
  component.retains_nulls = flag_setting(element, "RetainNulls");
  for (const Element input : children(element, "input")) {
    for (const Element column : children(input, "inputColumn")) {
      if (expression_of(column)) component.columns.push_back(read_flow_column(column));
    }
  }
  std::multimap<std::size_t, Output> ordered;
  for (const Element output : children(element, "output")) {
    if (flag_setting(output, "isErrorOut")) continue;
    std::unordered_map<std::string_view, std::string_view> file_columns;
    for (const Element external : children(output, "externalMetadataColumn")) {
      file_columns[id_of(external)] = setting(external, "name");
    }
    for (const Element column : children(output, "outputColumn")) {
      component.columns.push_back(read_flow_column(column));
      component.columns.back().file_column = printable(file_columns[setting(column, "externalMetadataColumnId")]);
    }
    const auto fed = fed_by_output.find(id_of(output));
    Output read{printable(setting(output, "name")), expression_of(output), disposition(output, "errorRowDisposition"),
                fed == fed_by_output.end() ? std::nullopt : std::optional{fed->second}};
    const std::size_t order = read.condition ? number_setting(output, "EvaluationOrder") : SIZE_MAX;
    ordered.emplace(order, std::move(read));
  }
  for (auto& [order, output] : ordered) component.outputs.push_back(std::move(output));
  component.kind = kind_of(element, component);
  return component;
}

std::vector<Component> read_components(Element flow) {
  const std::vector<Element> elements = children(flow, "component");
  Places owners;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    for (const Element input : children(elements[i], "input")) owners[id_of(input)] = i;
  }
  Places fed_by_output;
  for (const Element path : children(flow, "path")) {
    const auto owner = owners.find(setting(path, "endId"));
    if (owner != owners.end()) fed_by_output[setting(path, "startId")] = owner->second;
  }
  std::vector<Component> components;
  components.reserve(elements.size());
  for (const Element element : elements) components.push_back(read_component(element, fed_by_output));
  return components;
}

bool uses(Element component, const std::set<std::string_view>& manager_ids) {
  return std::ranges::any_of(children(component, "connection"), [&](Element connection) {
    return manager_ids.contains(setting(connection, "connectionManagerID")) ||
           manager_ids.contains(setting(connection, "connectionManagerRefId"));
  });
}

void read_flow(const std::vector<Element>& components, Element manager, Package& package) {
  std::set<std::string_view> manager_ids{setting(manager, "refId"), setting(manager, "DTSID")};
  manager_ids.erase("");
  for (const Element element : components) {
    if (!uses(element, manager_ids) || kind_of(element, {}) != Component::Kind::source) continue;
    if (package.source) {
      package.other_sources.emplace_back(setting(element, "name"));
      continue;
    }
    const Element flow = element.parent().parent();
    const std::vector<Element> siblings = children(flow, "component");
    package.source = static_cast<std::size_t>(std::ranges::find(siblings, element) - siblings.begin());
    package.components = read_components(flow);
    for (Element above = flow; above && package.locale == 0; above = above.parent()) {
      if (name_of(above) == "Executable") package.locale = number_setting(above, "LocaleID");
    }
  }
}

void read_variable(Element element, Package& package) {
  const bool is_parameter = name_of(element) == "PackageParameter";
  DataType type{is_parameter ? number_setting(element, "DataType") : 0};
  for (const Element value : children(element, "VariableValue")) type.code = number_setting(value, "DataType");
  const std::string_view space = is_parameter ? "$Package" : setting(element, "Namespace");
  const auto [entry, added] = package.variables.emplace(fmt::format("{}::{}", space, object_name(element)), type);
  if (!added && entry->second.code != type.code) entry->second = {};  // In two scopes.
}

}  // namespace

Package read_package(std::string_view xml, const std::optional<std::string>& connection) {
  const pugi::xml_document document = parse_package(xml);
  const Element root = document.document_element();
  Package package;
  std::vector<Element> managers;
  std::vector<Element> components;
  for (Element element = root; element; element = next_within(element, root)) {
    const std::string_view name = name_of(element);
    if (name == "ConnectionManager" && setting(element, "CreationName").ends_with("FLATFILE")) {
      managers.push_back(element);
    }
    if (name == "component" && name_of(element.parent()) == "components") components.push_back(element);
    if (name == "Variable" || name == "PackageParameter") read_variable(element, package);
  }
  const Element manager = choose_connection(managers, connection);
  package.connection = read_connection(manager);
  read_flow(components, manager, package);
  package.secrets = secrets_in(root);
  return package;
}

}  // namespace rowcall::detail::ssis
