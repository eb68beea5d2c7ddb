// The `rowcall` command.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <string>

#include <rowcall/catalog.hpp>
#include <rowcall/errors.hpp>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/terminal.hpp"

namespace rowcall::cli {

namespace {

void prepare_process() {
  // As errors from `write`, these let the command clean up and give its own status.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A file opened later must not take the place of a closed standard stream. Opened the wrong way, these still fail.
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(descriptor, F_GETFD) < 0) ::open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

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
  write_to_standard_error(fmt::format("rowcall: {} {}\n", screen_of(STDERR_FILENO).paint(detail::Ink::red, "error:"),
                                      detail::visible(error.what())));
  if (dynamic_cast<const NoFile*>(&error) != nullptr) return Status::no_file;
  return dynamic_cast<const UsageError*>(&error) != nullptr ? Status::usage : Status::io;
}

}  // namespace rowcall::cli

int main(int count, char** arguments) {
  rowcall::cli::prepare_process();
  try {
    return static_cast<int>(rowcall::cli::run(count, arguments));
  } catch (const std::exception& error) {
    return static_cast<int>(rowcall::cli::complain(error));
  }
}
