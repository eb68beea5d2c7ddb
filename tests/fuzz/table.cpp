// A table of fields, imported with no options and with many.
#include <rowcall/draft/table.hpp>
#include <rowcall/errors.hpp>

#include "support/target.hpp"
#include "value/text.hpp"

namespace rowcall::fuzz {
namespace {

void try_import(std::string_view csv, const TableOptions& options) try {
  for (const std::string& note : import_table(csv, options).notes) require(detail::is_utf8(note), "a note is text");
} catch (const UsageError& error) {
  require(detail::is_utf8(error.what()), "a refusal is text");
}

}  // namespace

std::vector<std::string> seeds() { return literals_in("tests/python/test_import_table.py"); }

void run(std::string_view input) {
  try_import(input, {});
  try_import(input, {.columns = {{"start", "2"}}, .first_position = 0, .ends = "exclusive", .century_start = 1950});
}

}  // namespace rowcall::fuzz
