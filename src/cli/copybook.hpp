// `rowcall import copybook`.
#pragma once

#include "cli/drafts.hpp"

namespace rowcall::cli {

DraftCommand copybook_command();

}  // namespace rowcall::cli
