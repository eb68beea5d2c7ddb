#include "engine/header_match.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rowcall/errors.hpp>
#include <rowcall/values/characters.hpp>

#include "engine/header_line.hpp"
#include "value/text.hpp"

namespace rowcall::detail {
namespace {

bool has_column(const Field& field) { return !field.formula && !field.label.empty(); }

std::string listed(const std::vector<std::string>& items) {
  constexpr std::size_t most = 10;
  const std::size_t shown = std::min(items.size(), most);
  return fmt::format("{}{}", fmt::join(std::span{items}.first(shown), ", "),
                     shown < items.size() ? fmt::format(" and {} more", items.size() - shown) : "");
}

void add_clause(std::string& text, const std::vector<std::string>& items, std::string_view one, std::string_view many) {
  if (!items.empty())
    text += fmt::format("{}{} {}", text.empty() ? "" : "; ", listed(items), items.size() == 1 ? one : many);
}

}  // namespace

HeaderMatcher::HeaderMatcher(const RecordPlan& record) : record_(record) {
  for (std::size_t index = 0; index < record.fields.size(); ++index) {
    if (has_column(record.fields[index])) fields_.emplace(header_key(record.fields[index].label), index);
  }
}

std::vector<std::uint32_t> HeaderMatcher::places_in(Names names) const {
  std::vector<std::uint32_t> places(record_.fields.size(), Heading::absent);
  for (std::uint32_t place = 0; place < names.size(); ++place) {
    const auto found = fields_.find(to_lower(names[place]));
    if (found != fields_.end()) places[found->second] = std::min(places[found->second], place);
  }
  return places;
}

std::size_t HeaderMatcher::shared_names(Names names) const {
  return static_cast<std::size_t>(
      std::ranges::count_if(places_in(names), [](std::uint32_t place) { return place != Heading::absent; }));
}

bool HeaderMatcher::names_every_column(Names names) const {
  const std::vector<std::uint32_t> places = places_in(names);
  const auto present = [&](const auto& entry) { return places[entry.second] != Heading::absent; };
  return std::ranges::any_of(fields_, present) && std::ranges::all_of(fields_, [&](const auto& entry) {
           return present(entry) || record_.fields[entry.second].fallback.index() != 0;
         });
}

std::string HeaderMatcher::exact_difference(Names names) const {
  std::size_t place = 0;
  for (const Field& field : record_.fields) {
    if (!has_column(field)) continue;
    if (place < names.size() && names[place] == header_name(field.label)) {
      ++place;
    } else if (field.fallback.index() == 0 || std::ranges::any_of(names, [&](const std::string& name) {
                 return to_lower(name) == header_key(field.label);
               })) {
      return fmt::format(R"(column {} is {}, where "header": "exact" needs {})", place + 1,
                         place < names.size() ? in_quotes(names[place]) : "missing", in_quotes(field.label));
    }
  }
  return {};
}

HeaderMatch HeaderMatcher::match(Names names) const {
  HeaderMatch result{places_in(names), {}, {}};
  const bool none_shared = shared_names(names) == 0;
  std::vector<std::string> missing;
  std::vector<std::string> twice;
  std::vector<std::string> extra;
  for (std::size_t index = 0; index < record_.fields.size(); ++index) {
    const Field& field = record_.fields[index];
    const bool needed = field.fallback.index() == 0 || none_shared;
    if (has_column(field) && result.places[index] == Heading::absent && needed)
      missing.push_back(in_quotes(field.label));
  }
  for (std::uint32_t place = 0; place < names.size(); ++place) {
    const auto found = fields_.find(to_lower(names[place]));
    if (found == fields_.end()) {
      extra.push_back(names[place].empty() ? fmt::format("column {}, which has no name,", place + 1)
                                           : in_quotes(names[place]));
    } else if (result.places[found->second] != place) {
      twice.push_back(in_quotes(names[place]));
    }
  }
  const bool exact = record_.header == Header::exact;
  add_clause(result.faults, missing, "is missing", "are missing");
  add_clause(result.faults, twice, "comes twice", "come twice");
  if (exact || !result.faults.empty())
    add_clause(result.faults, extra, "is not in the layout", "are not in the layout");
  add_clause(result.warnings, extra, "is not in the layout, and is not read",
             "are not in the layout, and are not read");
  if (exact && result.faults.empty()) result.faults = exact_difference(names);
  return result;
}

std::string add_columns(Setup& setup, std::span<const std::string> names) {
  if (names.size() > max_fields)
    return fmt::format("it has {} columns, and a record at most {} (max_fields)", names.size(), max_fields);
  LayoutSpec spec = setup.spec();
  std::vector<FieldSpec>& fields = spec.records[*setup.plan().header_record].fields;
  std::unordered_set<std::string> seen;
  for (std::size_t place = 0; place < names.size(); ++place) {
    const std::string name = names[place].empty() ? fmt::format("column_{}", place + 1) : names[place];
    if (!seen.insert(to_lower(name)).second) return in_quotes(name) + " comes twice";
    fields.push_back({.name = name});
  }
  try {
    setup.layout = Layout(std::move(spec));
  } catch (const LayoutError& error) {
    return std::string{error.what()}.substr(error.path().size() + 2);
  }
  setup.heading->places.resize(names.size());
  std::iota(setup.heading->places.begin(), setup.heading->places.end(), 0U);
  setup.heading->matches = true;
  return {};
}

}  // namespace rowcall::detail
