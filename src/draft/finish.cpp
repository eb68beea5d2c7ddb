#include "draft/finish.hpp"

#include <fmt/format.h>

#include <string>

#include <rowcall/errors.hpp>
#include <rowcall/layout.hpp>

#include "value/text.hpp"

namespace rowcall::detail {

rowcall::Draft finished(rowcall::Draft draft) {
  try {
    Layout::from_json(to_json(draft.spec));  // As text, since that is what its user will load.
    draft.loads = true;
  } catch (const LayoutError& error) {
    draft.loads = false;
    draft.notes.push_back(fmt::format("the layout does not load until this is mended: {}", error.what()));
  }
  for (std::string& note : draft.notes) note = printable(note);
  return draft;
}

}  // namespace rowcall::detail
