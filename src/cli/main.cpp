// The `rowcall` command.
#include <fmt/format.h>

#include <new>
#include <string>

#include <rowcall/catalog.hpp>
#include <rowcall/errors.hpp>

#include "cli/commands.hpp"
#include "cli/drafts.hpp"
#include "cli/files.hpp"
#include "cli/terminal.hpp"

namespace rowcall::cli {

namespace {

Layout layout_of(const std::string& path) {
  try {
    return load_layout(path);
  } catch (const LayoutError& error) {
    throw UsageError(path + ": " + error.what());
  } catch (const IoError& error) {
    throw UsageError(error.what());
  }
}

Status run(int count, const char* const* arguments) {
  const std::variant<Request, Answer> parsed = parse_arguments(count, arguments);
  if (const auto* answer = std::get_if<Answer>(&parsed)) {
    standard_output().write(answer->text);
    return Status::ok;
  }
  const auto& request = std::get<Request>(parsed);
  if (request.command == Command::layout) return print_builtins(request);
  if (request.command == Command::draft) return print_draft(request);
  const Options options = options_of(request);
  const Layout layout = layout_of(request.layout);
  if (request.command == Command::check) return check(request, layout, options);
  if (request.command == Command::convert) return convert(request, layout, options);
  return request.line ? show_line(request, layout, options) : show_tables(request, layout, options);
}

}  // namespace

Status complain(const std::exception& error) {
  const auto* io = dynamic_cast<const IoError*>(&error);
  // A reader such as `head` has seen enough. That needs no message, but the file has not been proved.
  if (io != nullptr && io->code() == std::errc::broken_pipe) return Status::io;
  write_to_standard_error(fmt::format(
      "rowcall: {} {}\n", screen_of(stderr_descriptor).paint(detail::Ink::red, "error:"),
      detail::visible(dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what())));
  if (dynamic_cast<const NoFile*>(&error) != nullptr) return Status::no_file;
  return dynamic_cast<const UsageError*>(&error) != nullptr ? Status::usage : Status::io;
}

}  // namespace rowcall::cli

int main(int count, char** arguments) {
  rowcall::cli::prepare_streams();
  try {
    return static_cast<int>(rowcall::cli::run(count, arguments));
  } catch (const std::exception& error) {
    return static_cast<int>(rowcall::cli::complain(error));
  }
}
