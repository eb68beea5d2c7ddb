#include "draft/infer/fixed_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>

#include "draft/infer/cuts.hpp"
#include "draft/infer/total_places.hpp"
#include "draft/infer/words.hpp"

namespace rowcall::detail::infer {
namespace {

constexpr std::size_t most_examples = 100;
/// Fewer lines may have one length by chance.
constexpr std::uint64_t telling_lines = 5;

/// Of one record type, after its tag.
struct Survey {
  Stencil stencil;
  std::vector<std::string> examples;
  std::size_t shortest = SIZE_MAX;
  std::size_t longest = 0;

  void add(std::string_view line) {
    stencil.add(line);
    if (examples.size() < most_examples) examples.emplace_back(line.substr(0, Stencil::most_positions));
    shortest = std::min(shortest, line.size());
    longest = std::max(longest, line.size());
  }
};

std::vector<Survey> survey_lines(const Input& input, const Layout& layout) {
  std::vector<Survey> surveys(layout.tables().size());
  std::string room;
  static_cast<void>(input.read(layout, {.rejects = false}, [&](const Batch& batch) {
    for (std::size_t table = 0; table < surveys.size(); ++table) {
      const Rows& rows = batch.tables[table];
      for (std::size_t row = 0; row < rows.size; ++row) {
        surveys[table].add(rest_of(rows, row, layout.spec().positions, room));
      }
    }
    return true;
  }));
  return surveys;
}

/// The words of the heading, each under the field that has most of its data beneath it.
std::vector<std::string> labels_of(std::string_view heading, const std::vector<std::size_t>& starts,
                                   const Stencil& stencil) {
  std::vector<std::string> labels(starts.size());
  std::size_t position = 0;
  for (std::size_t at = 0, end = 0; (at = heading.find_first_not_of(' ', end)) != std::string_view::npos;) {
    position += at - end;
    end = std::min(heading.find(' ', at), heading.size());
    const std::string_view word = heading.substr(at, end - at);
    std::size_t under = position;
    for (const std::size_t stop = position + count_chars(word); position < stop; ++position) {
      if (stencil.count(position, filled) > stencil.count(under, filled)) under = position;
    }
    labels[static_cast<std::size_t>(std::ranges::upper_bound(starts, under) - starts.begin()) - 1].append(word) += ' ';
  }
  return labels;
}

std::size_t tag_width_of(const RecordSpec& record) {
  return record.fields[0].is.empty() ? 0 : count_chars(record.fields[0].is[0]);
}

void cut_record(RecordSpec& record, const Survey& survey, std::span<const Span> known, const Sketch& sketch) {
  const std::size_t tag_width = tag_width_of(record);
  record.fields.pop_back();
  const bool is_even =
      sketch.spec.length || (survey.shortest == survey.longest && survey.stencil.lines() >= telling_lines);
  if (is_even && !sketch.spec.length) record.length = tag_width + survey.longest;
  if (survey.longest == 0 && tag_width > 0) return;

  const std::set<std::size_t> cuts = find_cuts(survey.stencil, survey.examples, known);
  const std::vector<std::size_t> starts(cuts.begin(), cuts.end());
  const std::vector<std::string> labels = labels_of(tag_width == 0 ? sketch.heading : "", starts, survey.stencil);
  UniqueNames names;
  for (std::size_t index = 0; index < starts.size(); ++index) {
    const bool is_last = index + 1 == starts.size();
    const std::size_t width = (is_last ? survey.longest : starts[index + 1]) - starts[index];
    record.fields.push_back({.name = names.take(labels[index], fmt::format("field_{}", index + 1)),
                             .start = tag_width + starts[index] + 1,
                             .width = is_last && !is_even ? rest_of_line : width});
  }
  if (!is_even && survey.shortest < starts.back()) record.ragged = true;
}

/// The length that every line of every type has, if there is one.
std::optional<std::size_t> common_length(const LayoutSpec& spec, const std::vector<Survey>& surveys) {
  std::set<std::size_t> lengths;
  std::uint64_t lines = 0;
  auto survey = surveys.begin();
  for (const RecordSpec& record : spec.records) {
    if (record.ignore) continue;
    if (!record.pattern && survey->stencil.lines() > 0) {
      lengths.insert({tag_width_of(record) + survey->shortest, tag_width_of(record) + survey->longest});
      lines += survey->stencil.lines();
    }
    ++survey;
  }
  return lengths.size() == 1 && lines > 1 ? std::optional{*lengths.begin()} : std::nullopt;
}

}  // namespace

std::string_view rest_of(const Rows& rows, std::size_t row, Positions positions, std::string& room) {
  const Column& rest = rows.columns[0];
  return rest.is_null(row) ? "" : by_position(rest.get<std::string_view>(row), positions, room);
}

void cut_into_fields(const Input& input, const Nesting& nesting, Sketch& sketch) {
  const Layout layout{sketch.spec};
  const std::vector<Survey> surveys = survey_lines(input, layout);
  const std::vector<std::vector<Span>> known = find_total_places(input, layout, nesting);
  if (!sketch.spec.length) sketch.spec.length = common_length(sketch.spec, surveys);
  std::size_t table = 0;
  for (RecordSpec& record : sketch.spec.records) {
    if (record.ignore) continue;
    if (!record.pattern) cut_record(record, surveys[table], known[table], sketch);
    ++table;
  }

  sketch.notes.emplace_back(
      "fields are cut where the kind of character changes; those that touch may be joined, and no point is implied");
}

}  // namespace rowcall::detail::infer
