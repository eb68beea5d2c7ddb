// Delimited files, under many layouts.
#include "support/data.hpp"
#include "support/target.hpp"

namespace rowcall::fuzz {

std::vector<std::string> seeds() { return data_seeds(Format::delimited); }

void run(std::string_view input) { run_data(Format::delimited, input); }

}  // namespace rowcall::fuzz
