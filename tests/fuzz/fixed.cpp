// Fixed-width files, under many layouts.
#include "support/data.hpp"
#include "support/target.hpp"

namespace rowcall::fuzz {

std::vector<std::string> seeds() { return data_seeds(Format::fixed); }

void run(std::string_view input) { run_data(Format::fixed, input); }

}  // namespace rowcall::fuzz
