// Widens the sketch of a sample until the whole file has its shape, or nothing more helps.
#pragma once

#include "draft/infer/input.hpp"
#include "draft/infer/sketch.hpp"

namespace rowcall::detail::infer {

Sketch fitted_sketch(const Input& input);

}  // namespace rowcall::detail::infer
