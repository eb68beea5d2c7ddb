// `rowcall convert`: a file's tables as CSV or JSON Lines, in a folder or on standard output.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include <rowcall/field.hpp>
#include <rowcall/reader.hpp>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/terminal.hpp"
#include "os/command/staging.hpp"
#include "output/messages.hpp"
#include "output/reject_table.hpp"
#include "output/table_files.hpp"
#include "output/text_packer.hpp"
#include "value/text.hpp"

namespace rowcall::cli {

namespace {

using detail::TextFormat;

struct Job {
  const Layout& layout;
  const Options& options;
  TextFormat format;
  Input input;
};

TextFormat format_of(const Request& request) {
  if (request.to == "jsonl") return TextFormat::jsonl;
  if (request.to == "csv") return request.raw ? TextFormat::raw_csv : TextFormat::csv;
  throw UsageError(fmt::format("--to: expected csv or jsonl, found {}", detail::in_quotes(request.to)));
}

/// `outputs` has a place for each table and last the rejects. What has no descriptor is not formatted.
Report write_tables(const Job& job, const std::vector<Output>& outputs) {
  std::vector<bool> wanted;
  wanted.reserve(outputs.size());
  for (const Output& output : outputs) wanted.push_back(output.descriptor >= 0);
  detail::TextPacker packer(job.format, wanted);
  Reader reader(job.layout, job.input.source(), job.options, {.rejects = wanted.back(), .packer = &packer});

  // A header waits for the first rows, since a `from_header` table has no columns before.
  std::vector<bool> lacks_header = wanted;
  const auto write_header = [&](std::size_t table) {
    if (!lacks_header[table]) return;
    lacks_header[table] = false;
    const bool of_rejects = table == reader.tables().size();
    outputs[table].write(
        detail::header_line(of_rejects ? detail::rejects_schema() : reader.tables()[table], job.format));
  };
  ProgressLine progress(job.input.label(), std::ranges::count(outputs, stdout_descriptor, &Output::descriptor) != 0);
  while (const Batch* batch = progress.next(reader)) {
    if (batch->parcel == nullptr) continue;
    const std::vector<std::string_view>& lines = static_cast<const detail::TextParcel*>(batch->parcel)->lines;
    for (std::size_t table = 0; table < lines.size(); ++table) {
      if (lines[table].empty()) continue;
      write_header(table);
      outputs[table].write(lines[table]);
    }
  }
  for (std::size_t table = 0; table < outputs.size(); ++table) write_header(table);
  return reader.finish();
}

Report to_standard_output(const Job& job, std::string_view record) {
  std::vector<Output> outputs(job.layout.tables().size() + 1);
  outputs[detail::find_table(job.layout.tables(), record)] = standard_output();
  if (job.input.is_standard_output()) throw UsageError("standard output is the input file");
  return write_tables(job, outputs);
}

Report to_folder(const Job& job, const std::filesystem::path& folder) {
  if (folder.empty()) throw UsageError("--out: expected a folder, found nothing");
  std::vector<std::string> names = detail::file_stems(job.layout);
  for (std::string& name : names) name += extension_of(job.format);

  Staging staging(folder, names);
  // Only now that the folder exists does a path such as `new/..` resolve.
  for (const std::string& name : names) {
    if (job.input.is(folder / name)) {
      throw UsageError(fmt::format("{} is the input file: choose another --out", (folder / name).native()));
    }
  }
  Report report = write_tables(job, staging.outputs());
  std::vector<bool> wanted(names.size(), true);
  wanted.back() = report.rejected != 0;
  if (report.ok) staging.publish(wanted);
  return report;
}

}  // namespace

Status convert(const Request& request, const Layout& layout, const Options& options) {
  if (request.out.has_value() == request.record.has_value()) {
    throw UsageError("convert needs either --out DIR or --record NAME");
  }
  const Job job{layout, options, format_of(request), Input(request.files.front())};
  const Report report = request.out ? to_folder(job, *request.out) : to_standard_output(job, *request.record);
  if (!report.ok || !report.problems.empty()) {
    write_to_standard_error(detail::render_report(report, job.input.label(), screen_of(stderr_descriptor)));
  }
  return report.ok ? Status::ok : Status::not_ok;
}

}  // namespace rowcall::cli
