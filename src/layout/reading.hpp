// The keys that say how text becomes a value. Each function throws `LayoutError`.
#pragma once

#include <string>

#include <rowcall/layout_spec.hpp>

#include "layout/path.hpp"
#include "value/reading.hpp"

namespace rowcall::detail {

/// The marks and the century that the top of the layout gives to every field.
Reading inherited_reading(const LayoutSpec& layout);

Reading compile_reading(const LayoutSpec& layout, const FieldSpec& spec, const Path& path);

/// A `default` or an `is`: written as in the file, or plainly (a point, an ISO date). A point is never implied.
Value stated_value(const Reading& reading, const std::string& text, const Path& path);

}  // namespace rowcall::detail
