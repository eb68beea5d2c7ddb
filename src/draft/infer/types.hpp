// Gives each field of a sketch the type that all its values in the file allow.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "draft/infer/column_profile.hpp"
#include "draft/infer/input.hpp"

namespace rowcall::detail::infer {

/// Of its table, and its own.
using ColumnName = std::pair<std::string, std::string>;
using Profiles = std::map<ColumnName, ColumnProfile>;

/// Reads the whole file with a sketch, and takes from it a record for other keys if there are none.
Profiles profile_columns(const Input& input, LayoutSpec& sketch);

enum class Taken : std::uint8_t { likeliest, number, text };

/// The sketch with types, and notes on them. `reading_of` says how to take each column.
rowcall::Draft with_types(const LayoutSpec& sketch, const Profiles& profiles,
                          const std::function<Taken(const ColumnName&)>& reading_of);

}  // namespace rowcall::detail::infer
