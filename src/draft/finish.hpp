// The last step of every draft.
#pragma once

#include <rowcall/draft/draft.hpp>

namespace rowcall::detail {

/// Compiles the draft and sets `loads`. If the layout is refused, the reason becomes the last note.
rowcall::Draft finished(rowcall::Draft draft);

}  // namespace rowcall::detail
