// The CPU targets that the kernels were built for.
#pragma once

#include <functional>
#include <string_view>

namespace rowcall::scan {

/// The target whose kernels a read would run now, such as `AVX2` or `NEON`.
std::string_view current_target();

/// For tests: calls `visit` with each target that this CPU has, made the only one. No read may be under way.
void for_each_target(const std::function<void(std::string_view name)>& visit);

}  // namespace rowcall::scan
