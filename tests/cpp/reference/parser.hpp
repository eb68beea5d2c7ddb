// A slow, obvious parser: the whole file in memory, one record at a time. The engine must agree with it.
#pragma once

#include <string_view>

#include <rowcall/layout.hpp>
#include <rowcall/options.hpp>

#include "outcome.hpp"

namespace rowcall::reference {

/// `options.as_of` must be set.
Outcome parse(const Layout& layout, std::string_view bytes, const Options& options);

}  // namespace rowcall::reference
