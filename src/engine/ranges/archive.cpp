#include "engine/ranges/archive.hpp"

#include <fmt/format.h>

#include "engine/ranges/digest.hpp"
#include "value/text.hpp"

namespace rowcall::detail {
namespace {

/// The number after the slash goes up when what is saved changes within a version.
constexpr std::string_view version = ROWCALL_VERSION "/1";

std::string digest_text(std::string_view bytes) { return fmt::format("{:016x}", digest(bytes)); }

}  // namespace

// Seven bits a byte, the lowest first.
void Archive::exchange_number(std::uint64_t& number) {
  constexpr unsigned more = 0x80;
  if (!unread_) {
    std::uint64_t rest = number;
    for (; rest >= more; rest /= more) saved_ += static_cast<char>(rest % more + more);
    saved_ += static_cast<char>(rest);
    return;
  }
  number = 0;
  for (unsigned shift = 0, byte = more; byte >= more; shift += 7) {
    require(!unread_->empty() && shift < 64);
    byte = static_cast<std::uint8_t>(unread_->front());
    unread_->remove_prefix(1);
    number |= std::uint64_t{byte % more} << shift;
  }
}

void Archive::exchange(std::string& text) {
  const std::size_t size = exchange_count(text.size());
  if (unread_) {
    text = unread_->substr(0, size);
    unread_->remove_prefix(size);
  } else {
    saved_ += text;
  }
}

std::string seal(std::string_view kind, std::string_view bytes) {
  return fmt::format("rowcall {} {}\n{}{}", kind, version, digest_text(bytes), bytes);
}

std::string_view unseal(std::string_view kind, std::string_view sealed) {
  constexpr std::size_t longest_version = 40;
  const std::string start = fmt::format("rowcall {} ", kind);
  const std::size_t line_end = sealed.substr(0, start.size() + longest_version).find('\n');
  if (!sealed.starts_with(start) || line_end == std::string_view::npos)
    throw UsageError(fmt::format("these bytes are not a {} that rowcall made", kind));
  const std::string_view made_by = sealed.substr(start.size(), line_end - start.size());
  if (made_by != version) {
    throw UsageError(fmt::format("the {} was made by rowcall {}, and this is {}; split and read with one version", kind,
                                 in_quotes(made_by), in_quotes(version)));
  }
  sealed.remove_prefix(line_end + 1);
  const std::string_view stated = sealed.substr(0, digest_text({}).size());
  sealed.remove_prefix(stated.size());
  if (stated != digest_text(sealed)) throw UsageError(fmt::format("the {} is damaged", kind));
  return sealed;
}

}  // namespace rowcall::detail
