// The keys that make a file binary: it has no lines, and its fields are cut as bytes before any is decoded.
#pragma once

#include <rowcall/layout_spec.hpp>

#include "layout/path.hpp"

namespace rowcall::detail {

/// Has any field a `storage`?
bool stores_numbers(const LayoutSpec& spec);

bool is_binary(const LayoutSpec& spec);

/// Refuses what such a file cannot have, and fills in the keys that follow from it. Throws `LayoutError`.
void settle_binary(LayoutSpec& spec);

/// For a field with a `storage`.
void check_stored_width(const FieldSpec& spec, const Path& path);

}  // namespace rowcall::detail
