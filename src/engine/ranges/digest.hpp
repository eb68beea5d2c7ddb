// Tells whether bytes are the same as before. It finds accidents, and is no defence against forgery.
#pragma once

#include <cstdint>
#include <string_view>

namespace rowcall::detail {

std::uint64_t digest(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace rowcall::detail
