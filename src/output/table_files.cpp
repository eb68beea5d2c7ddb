#include "output/table_files.hpp"

#include <fmt/format.h>

#include <string_view>

#include "value/text.hpp"

namespace rowcall::detail {
namespace {

constexpr std::string_view rejects_stem = "_rejects";

/// Percent-encodes whatever could leave the folder, hide the file, or take the rejects' name.
std::string file_stem(std::string_view record) {
  const bool reserved = record.starts_with('.') || to_lower(record) == rejects_stem;
  std::string stem;
  for (const char byte : record) {
    const auto code = static_cast<unsigned char>(byte);
    const bool unsafe = code < ' ' || byte == '/' || byte == '\\' || byte == '%' || (reserved && stem.empty());
    stem += unsafe ? fmt::format("%{:02X}", code) : std::string(1, byte);
  }
  return stem;
}

}  // namespace

std::vector<std::string> file_stems(const Layout& layout) {
  std::vector<std::string> stems;
  for (const TableSchema& table : layout.tables()) stems.push_back(file_stem(table.name));
  stems.emplace_back(rejects_stem);
  return stems;
}

}  // namespace rowcall::detail
