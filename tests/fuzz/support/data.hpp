// The body of the targets for each format's data. An input is a layout's number, a way to read, and then the file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <rowcall/layout_spec.hpp>

namespace rowcall::fuzz {

std::vector<std::string> data_seeds(Format format);

/// Compares the engine with the reference parser, and with itself at the input's block size.
void run_data(Format format, std::string_view input);

}  // namespace rowcall::fuzz
