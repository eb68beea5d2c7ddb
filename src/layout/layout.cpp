#include <array>
#include <cerrno>
#include <cstdio>
#include <utility>

#include <rowcall/errors.hpp>
#include <rowcall/layout.hpp>
#include <rowcall/limits.hpp>

#include "layout/plan.hpp"
#include "layout/read_spec.hpp"

namespace rowcall {
namespace {

/// Stops once it is past the limit, so that a data file given in a layout's place is not read into memory.
std::string read_file(const std::filesystem::path& path) {
  const auto failure = [&] {
    const std::error_code code{errno, std::generic_category()};
    return IoError("cannot read the layout " + path.string(), code);
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "rb"), std::fclose};
  if (!file) throw failure();
  std::string text;
  std::array<char, 4096> piece{};
  while (std::feof(file.get()) == 0 && text.size() <= max_layout_bytes) {
    const std::size_t size = std::fread(piece.data(), 1, piece.size(), file.get());
    if (std::ferror(file.get()) != 0) throw failure();
    text.append(piece.data(), size);
  }
  return text;
}

}  // namespace

Layout::Layout(LayoutSpec spec) : plan_(std::make_shared<const detail::Plan>(detail::compile(std::move(spec)))) {}

Layout Layout::from_json(std::string_view json) { return Layout{detail::read_spec(json)}; }

Layout Layout::from_file(const std::filesystem::path& path) { return from_json(read_file(path)); }

const LayoutSpec& Layout::spec() const { return plan_->spec; }

const std::vector<TableSchema>& Layout::tables() const { return plan_->tables; }

}  // namespace rowcall
