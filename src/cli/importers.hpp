// `rowcall import ssis` and `rowcall import table`.
#pragma once

#include "cli/drafts.hpp"

namespace rowcall::cli {

DraftCommand ssis_command();
DraftCommand table_command();

}  // namespace rowcall::cli
