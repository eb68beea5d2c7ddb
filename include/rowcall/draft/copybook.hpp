// A layout from a COBOL copybook.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/draft/draft.hpp>
#include <rowcall/export.hpp>
#include <rowcall/layout_spec.hpp>

namespace rowcall {

/// What a copybook cannot say. The draft leaves open whatever is empty here, and notes it where it matters.
struct CopybookOptions {
  enum class Tables : std::uint8_t { full, shrunk };
  enum class Floats : std::uint8_t { ibm, ieee };
  enum class ByteOrder : std::uint8_t { big, little };

  /// A record type: a level 01, or one of the items that share a place by REDEFINES.
  struct Branch {
    std::string item{};
    std::vector<std::string> values{};  ///< Of `type_field`.
  };

  std::optional<std::string> encoding{};
  std::optional<Framing> framing{};
  RdwSpec rdw{};
  std::size_t header_bytes = 0;
  std::size_t footer_bytes = 0;
  std::optional<Tables> tables{};         ///< Whether a DEPENDING ON table takes up its unused rows too.
  std::optional<Floats> floats{};         ///< Of COMP-1 and COMP-2.
  std::optional<ByteOrder> byte_order{};  ///< Of COMP-5 and of IEEE floats.
  std::optional<std::string> type_field{};
  std::vector<Branch> records{};
};

/// Throws `UsageError` if the text is no copybook, an item's size cannot be known, or an option does not fit it.
ROWCALL_API Draft import_copybook(std::string_view text, const CopybookOptions& options = {});

}  // namespace rowcall
