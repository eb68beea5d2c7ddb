// The engine's answer, in the form that the reference parser gives its own.
#pragma once

#include <cstdint>
#include <string_view>

#include <rowcall/layout.hpp>
#include <rowcall/options.hpp>

#include "outcome.hpp"

namespace rowcall::reference {

enum class Via : std::uint8_t { bytes, file, stream, pushed };

/// `seed` decides the sizes of the pieces in which a stream or pushed bytes arrive.
Outcome read_with_engine(const Layout& layout, std::string_view bytes, const Options& options, Via via = Via::bytes,
                         std::uint64_t seed = 0);

enum class Wrapping : std::uint8_t { gzip, zstd };

/// The bytes, compressed as one member or as several, which `seed` decides.
std::string wrapped(std::string_view bytes, Wrapping wrapping, std::uint64_t seed);

/// From a read that wants neither rows nor rejects.
Report check_with_engine(const Layout& layout, std::string_view bytes, const Options& options);

}  // namespace rowcall::reference
