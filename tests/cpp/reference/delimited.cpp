// Delimited files: the header, the delimiter, titles and rows.
#include <algorithm>

#include "file.hpp"

namespace rowcall::reference {
namespace {

constexpr std::size_t lines_searched = 100;

struct Candidate {
  std::size_t line = 0;
  std::string delimiter;
  std::vector<std::string> names;
  bool matches = false;
  std::size_t shared = 0;
};

const RecordPlan& header_plan(const File& file) { return file.plan.records[*file.plan.header_record]; }

std::vector<std::string> names_in(const Record& row) {
  std::vector<std::string> names;
  for (const Piece& piece : row.pieces) names.emplace_back(stripped(piece.text));
  return names;
}

bool is_claimed(const File& file, const Record& row) {
  const auto type = recognise(file, row);
  return type && type != file.plan.header_record;
}

Candidate weigh(const File& file, const Record& row) {
  Candidate candidate{row.first, file.delimiter, names_in(row), true};
  for (const Field& field : header_plan(file).fields) {
    if (field.formula) continue;
    const bool named = column_of(candidate.names, field).has_value();
    if (named) ++candidate.shared;
    if (!named && field.fallback.index() == 0) candidate.matches = false;
  }
  if (candidate.shared == 0) candidate.matches = false;
  return candidate;
}

std::optional<Candidate> find_header(File& file) {
  const auto& stated = file.plan.spec.delimiter;
  const auto delimiters = stated ? std::vector{*stated} : std::vector<std::string>{",", "|", ";", "\t"};
  const bool any_names = header_plan(file).fields.empty();
  std::optional<Candidate> best;
  for (std::size_t line = 0; line < std::min(lines_searched, file.document.lines.size()); ++line) {
    for (const std::string& delimiter : delimiters) {
      file.delimiter = delimiter;
      if (file.is_blank_line(line) || file.is_comment(line)) continue;
      const auto row = split_row(file, line, delimiter);
      if (!row) continue;
      Candidate candidate = weigh(file, *row);
      if (!candidate.matches && is_claimed(file, *row)) continue;
      if (any_names) candidate.shared = candidate.names.size();
      if (!best || std::pair{candidate.matches, candidate.shared} > std::pair{best->matches, best->shared}) {
        best = candidate;
      }
    }
    if (best && any_names) best->matches = true;
    if (best && best->matches) break;
  }
  file.delimiter = best ? best->delimiter : delimiters[0];
  return best;
}

/// Is it good enough to read rows by?
bool check_header(File& file, const Candidate& header) {
  const RecordPlan& plan = header_plan(file);
  std::vector<std::string> wanted;
  for (const Field& field : plan.fields) {
    if (!field.formula) wanted.push_back(field.label);
  }
  if (plan.fields.empty()) wanted = header.names;
  const auto times_in = [](const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::count_if(names, [&](const std::string& other) { return same_name(name, other); });
  };
  bool good = header.matches && (plan.header != Header::exact || header.names == wanted);
  for (const std::string& name : wanted) good = good && times_in(header.names, name) <= 1;
  const auto is_extra = [&](const std::string& name) { return !name.empty() && times_in(wanted, name) == 0; };
  if (!good) {
    file.note(Level::error, Code::header, header.line + 1, plan.name);
  } else if (std::ranges::any_of(header.names, is_extra)) {
    file.note(Level::warn, Code::header, header.line + 1, plan.name);
  }
  if (good && plan.fields.empty()) {
    auto& columns = file.outcome.tables[*plan.table].columns;
    for (std::size_t i = 0; i < wanted.size(); ++i)
      columns.insert(columns.begin() + std::ptrdiff_t(i), {wanted[i], {}});
  }
  return good;
}

void check_title(File& file, Record title) {
  const RecordPlan& plan = header_plan(file);
  read_as(file, title, *file.plan.header_record);
  const bool full = std::ranges::none_of(title.pieces, [](const Piece& piece) { return is_blank(piece.text); });
  const bool is_row = !title.fault && full && title.pieces.size() == file.header.size();
  if (is_row || plan.header == Header::exact) file.note(Level::error, Code::header, title.line(), plan.name);
}

/// The record type of a one-column table.
std::optional<std::size_t> one_column_type(const File& file) {
  for (std::size_t type = 0; type < file.plan.records.size(); ++type) {
    const RecordPlan& plan = file.plan.records[type];
    if (plan.catch_all && (plan.header == Header::none ? plan.extent : file.header.size()) == 1) return type;
  }
  return {};
}

void fill_gap_with_nulls(File& file, const Record& row) {
  if (!row.type || row.type != one_column_type(file)) return;
  if (file.records.empty() || file.records.back().type != row.type) return;
  for (std::size_t line = file.records.back().last + 1; line < row.first; ++line) {
    if (!file.is_blank_line(line)) continue;
    Record gap{line, line, {Piece{}}};
    gap.unread = row.unread;
    read_as(file, gap, *row.type);
    file.records.push_back(gap);
    --file.outcome.report.lines.blank;
  }
}

}  // namespace

std::optional<std::size_t> column_of(std::span<const std::string> names, const Field& field) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (same_name(names[i], field.label)) return i;
  }
  return {};
}

void frame_delimited(File& file) {
  Report& report = file.outcome.report;
  file.delimiter = file.plan.spec.delimiter.value_or(",");
  const auto header = file.plan.header_record ? find_header(file) : std::nullopt;
  if (header) file.header = header->names;
  bool readable = false;
  for (std::size_t line = 0; line < file.document.lines.size(); ++line) {
    if (file.document.line(line).size() > file.plan.spec.max_record_bytes) return file.stop(line);
    if (file.is_blank_line(line) || file.is_comment(line)) {
      ++(file.is_comment(line) ? report.lines.comment : report.lines.blank);
      continue;
    }
    auto row = split_row(file, line, file.delimiter);
    if (!row) return file.stop(line);
    if (header && line == header->line) {
      ++report.lines.header;
      report.header = file.document.raw(file.begin(*row), file.end(*row));
      readable = check_header(file, *header);
    } else if (header && line < header->line && !is_claimed(file, *row)) {
      ++report.lines.title;
      if (header->matches) check_title(file, *row);
    } else if (header && file.text(*row) == file.document.line(header->line)) {
      ++report.lines.header;
    } else {
      read_record(file, *row);
      row->unread = !readable && row->type && row->type == file.plan.header_record;
      fill_gap_with_nulls(file, *row);
      file.records.push_back(*row);
    }
    line = row->last;
  }
  if (file.plan.header_record && !header) file.note(Level::error, Code::header, 0, header_plan(file).name);
}

}  // namespace rowcall::reference
