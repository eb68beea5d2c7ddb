// Key=value files, under many layouts.
#include "support/data.hpp"
#include "support/target.hpp"

namespace rowcall::fuzz {

std::vector<std::string> seeds() { return data_seeds(Format::keyvalue); }

void run(std::string_view input) { run_data(Format::keyvalue, input); }

}  // namespace rowcall::fuzz
