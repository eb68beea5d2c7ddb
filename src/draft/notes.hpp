// Adding to a draft's notes.
#pragma once

#include <fmt/format.h>

#include <utility>

#include <rowcall/draft/draft.hpp>

namespace rowcall::detail {

template <class... Values>
void note(rowcall::Draft& draft, fmt::format_string<Values...> form, Values&&... values) {
  draft.notes.push_back(fmt::format(form, std::forward<Values>(values)...));
}

}  // namespace rowcall::detail
