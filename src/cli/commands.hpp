// The commands. Each throws what ends the whole run.
#pragma once

#include <exception>

#include <rowcall/layout.hpp>
#include <rowcall/options.hpp>

#include "cli/request.hpp"

namespace rowcall::cli {

Status check(const Request& request, const Layout& layout, const Options& options);
Status convert(const Request& request, const Layout& layout, const Options& options);
Status show_tables(const Request& request, const Layout& layout, const Options& options);
Status show_line(const Request& request, const Layout& layout, const Options& options);
Status print_builtins(const Request& request);

/// Prints the error, and gives the status that it stands for.
Status complain(const std::exception& error);

}  // namespace rowcall::cli
