// From a table's starts, ends and widths, any of which may be missing or wrong, to each field's place.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <span>

#include <rowcall/errors.hpp>

#include "draft/notes.hpp"
#include "draft/table/sections.hpp"
#include "value/text.hpp"

namespace rowcall::detail::table {
namespace {

std::size_t find_first_position(const std::vector<Section>& sections, const TableOptions& options) {
  std::size_t lowest = SIZE_MAX;
  for (const Section& section : sections) {
    for (const Entry& entry : section.entries) lowest = std::min(lowest, entry.start.value_or(SIZE_MAX));
    // The second field may show where a first one with no start begins.
    const std::vector<Entry>& entries = section.entries;
    if (entries.size() > 1 && !entries[0].start && entries[0].width && entries[1].start >= entries[0].width) {
      lowest = std::min(lowest, *entries[1].start - *entries[0].width);
    }
  }
  if (lowest == 0 && options.first_position == 1)
    throw UsageError("a field starts at 0, so the first position is not 1");
  if (options.first_position) return *options.first_position;
  if (lowest == SIZE_MAX) return 1;
  if (lowest <= 1) return lowest;
  throw UsageError(fmt::format(
      R"(its first field starts at {}, so it may count from 0 or 1; the option "first_position" says which)", lowest));
}

/// Is an end the position after its field?
bool ends_are_exclusive(const std::vector<Section>& sections, std::size_t first_position, const TableOptions& options) {
  if (options.ends) return options.ends == "exclusive";
  std::int64_t votes = 0;
  bool matters = false;
  for (const Section& section : sections) {
    for (std::size_t i = 0; i < section.entries.size(); ++i) {
      const Entry& entry = section.entries[i];
      if (!entry.start || !entry.end) continue;
      matters = true;
      const auto width = entry.width ? entry.width : entry.type.width();
      const auto after = width                            ? *entry.start + *width
                         : i + 1 < section.entries.size() ? section.entries[i + 1].start
                                                          : std::nullopt;
      votes += after == entry.end ? 1 : after == *entry.end + 1 || entry.start == entry.end ? -1 : 0;
    }
  }
  if (votes != 0 || first_position == 1 || !matters) return votes > 0;
  throw UsageError(
      R"(its ends may be a field's last position or the one after; the option "ends" says inclusive or exclusive)");
}

/// `entry` and `next` count from 1, and their ends are inclusive.
void place(Entry& entry, const Entry* next, std::size_t free, Draft& draft) {
  if (!entry.start)
    entry.start = entry.end && entry.width && entry.width <= entry.end ? *entry.end - *entry.width + 1 : free;
  const std::size_t start = *entry.start;
  const auto to_next = next != nullptr && next->start > start ? std::optional{*next->start - start} : std::nullopt;
  if (entry.end < start && entry.end) {
    if (!entry.width)
      throw UsageError(fmt::format("line {}: {} ends before it starts", entry.line, in_quotes(entry.label)));
    note(draft, "line {}: {} ends before it starts, so its width counts", entry.line, in_quotes(entry.label));
  } else if (entry.end) {
    const std::size_t span = *entry.end - start + 1;
    const std::size_t stated = entry.width.value_or(span);
    entry.width = stated == to_next || (span != to_next && stated == entry.type.width()) ? stated : span;
    if (stated != span) {
      note(draft, "line {}: {} has a width of {} but {} positions; it is given {}", entry.line, in_quotes(entry.label),
           stated, span, *entry.width);
    }
  }
  if (!entry.width) entry.width = entry.type.picture || !to_next ? entry.type.width() : to_next;
  if (!entry.width && next == nullptr) {
    entry.width = rest_of_line;
    note(draft, "line {}: {} has no width, so it takes the rest of the line", entry.line, in_quotes(entry.label));
  }
  if (entry.width.value_or(0) == 0)
    throw UsageError(fmt::format("line {}: {} has no width", entry.line, in_quotes(entry.label)));
}

}  // namespace

void place_entries(std::vector<Section>& sections, const TableOptions& options, Draft& draft) {
  const std::size_t first_position = find_first_position(sections, options);
  const bool exclusive = ends_are_exclusive(sections, first_position, options);
  if (first_position == 0 && !options.first_position)
    note(draft, "the table counts positions from 0, and the layout from 1");
  bool has_places = false;
  for (Section& section : sections) {
    for (Entry& entry : section.entries) {
      has_places = has_places || entry.start || entry.end;
      if (entry.start) *entry.start += 1 - first_position;
      if (entry.end)
        entry.end = std::max<std::size_t>(*entry.end + 1 - first_position, exclusive ? 1 : 0) - (exclusive ? 1 : 0);
    }
    std::size_t free = 1;
    for (std::size_t i = 0; i < section.entries.size(); ++i) {
      Entry& entry = section.entries[i];
      place(entry, i + 1 < section.entries.size() ? &section.entries[i + 1] : nullptr, free, draft);
      free = *entry.start + *entry.width;
    }
  }
  if (!has_places) note(draft, "the table has no positions, so each field is taken to follow the one before");
}

}  // namespace rowcall::detail::table
