#include "cli/importers.hpp"

#include <rowcall/draft/ssis.hpp>
#include <rowcall/draft/table.hpp>

#include "draft/description.hpp"

namespace rowcall::cli {

namespace {

Draft from_package(const Input& input, const GivenOptions& given) {
  return import_ssis(detail::read_description(input.source()), {.connection = given.text("--connection")});
}

Draft from_table(const Input& input, const GivenOptions& given) {
  const TableOptions options{.columns = given.pairs("--column"),
                             .first_position = given.count("--first-position"),
                             .ends = given.text("--ends"),
                             .point = given.text("--point"),
                             .century_start = given.count("--century-start"),
                             .tags = given.pairs("--tag"),
                             .encoding = given.text("--encoding")};
  return import_table(detail::read_description(input.source()), options);
}

}  // namespace

DraftCommand ssis_command() {
  return {true,
          "ssis",
          "From a flat-file connection of a .dtsx or .conmgr, and its data flow",
          {{"--connection", "NAME", "Which one, if there are several"}},
          from_package};
}

DraftCommand table_command() {
  return {true,
          "table",
          "From a table of names, positions and types, saved as CSV",
          {{"--column", "ROLE=HEADING", "Which column is the name, start, end, width, type, decimals, record or value",
            true},
           {"--first-position", "0|1", "What the table calls a line's first position"},
           {"--ends", "inclusive|exclusive", "Whether an end is a field's last position, or the one after"},
           {"--point", "implied|written", "Whether the data leaves decimal points out, where the table does not say"},
           {"--century-start", "YEAR", "The first of the hundred years that two digits can mean"},
           {"--tag", "RECORD=TEXT", "What marks the lines of this record, in its type field", true},
           {"--encoding", "NAME", "The table's encoding, if it is not UTF-8 and has no byte-order mark"}},
          from_table};
}

}  // namespace rowcall::cli
