#include "layout/binary.hpp"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include <rowcall/limits.hpp>

#include "value/stored.hpp"

namespace rowcall::detail {
namespace {

bool has_storage(const FieldSpec& field) {
  return field.storage != Storage::text || std::ranges::any_of(field.fields, has_storage);
}

std::string_view cause_of(const LayoutSpec& spec) {
  if (spec.framing == Framing::rdw) return R"("framing": "rdw")";
  return stores_numbers(spec) ? R"("storage")" : spec.header_bytes != 0 ? R"("header_bytes")" : R"("footer_bytes")";
}

void refuse_lines(const LayoutSpec& spec) {
  const auto refuse_if = [&](bool stated, const Path& path) {
    if (stated) path.fail("a file with {} has no lines", cause_of(spec));
  };
  refuse_if(spec.framing == Framing::lines, Path{} / "framing");
  refuse_if(spec.comment.has_value(), Path{} / "comment");
  refuse_if(spec.continuation.has_value(), Path{} / "continuation");
  refuse_if(spec.terminator.has_value(), Path{} / "terminator");
  for (std::size_t i = 0; i < spec.records.size(); ++i)
    refuse_if(spec.records[i].pattern.has_value(), record_path(i) / "pattern");
}

}  // namespace

bool stores_numbers(const LayoutSpec& spec) {
  return std::ranges::any_of(spec.records,
                             [](const RecordSpec& record) { return std::ranges::any_of(record.fields, has_storage); });
}

bool is_binary(const LayoutSpec& spec) {
  return spec.format == Format::fixed &&
         (spec.framing == Framing::rdw || spec.header_bytes != 0 || spec.footer_bytes != 0 || stores_numbers(spec));
}

void settle_binary(LayoutSpec& spec) {
  refuse_lines(spec);
  for (const auto& [size, key] : {std::pair{spec.header_bytes, "header_bytes"}, {spec.footer_bytes, "footer_bytes"}}) {
    if (size > max_skipped_bytes)
      (Path{} / key).fail("expected 0 to {} (max_skipped_bytes), found {}", max_skipped_bytes, size);
  }
  if (!spec.framing && !spec.length) {
    Path{}.fail(R"(a file with {} has no lines, so it needs a "length" or "framing": "rdw")", cause_of(spec));
  }
  spec.framing = spec.framing.value_or(Framing::length);
  spec.positions = Positions::bytes;
}

void check_stored_width(const FieldSpec& spec, const Path& path) {
  if (!spec.width) path.fail(R"("width" is missing; with "storage" it counts bytes)");
  if (is_float(spec.storage)) {
    if (*spec.width != 4 && *spec.width != 8) (path / "width").fail("a stored float has 4 or 8 bytes");
    return;
  }
  const bool packed = spec.storage == Storage::packed;
  const std::size_t most = packed ? widest_packed : widest_binary;
  if (*spec.width < 1 || *spec.width > most)
    (path / "width").fail("a {} number has 1 to {} bytes", packed ? "packed" : "binary", most);
}

}  // namespace rowcall::detail
