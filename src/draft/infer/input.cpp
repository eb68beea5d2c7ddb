#include "draft/infer/input.hpp"

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <variant>

#include <rowcall/errors.hpp>

#include "os/file.hpp"

namespace rowcall::detail::infer {
namespace {

[[noreturn]] void throw_copy_error() {
  throw IoError("cannot keep the input in a temporary file", {errno, std::generic_category()});
}

}  // namespace

Input::Input(Source source, InferOptions options) : source_(std::move(source)), options_(std::move(options)) {
  if (std::holds_alternative<Pushed>(source_)) throw UsageError("a layout cannot be inferred from a pushed source");
  if (const auto* const stream = std::get_if<Stream>(&source_)) {
    if (!*stream) throw UsageError("the stream is an empty function");
    copy(*stream);
  } else if (const auto* const path = std::get_if<std::filesystem::path>(&source_)) {
    const InputFile file{*path};
    if (file.size() == 0) copy([&](char* buffer, std::size_t size) { return file.read(buffer, size); });
  }
}

void Input::copy(const Stream& stream) {
  copy_.reset(std::tmpfile());
  if (!copy_) throw_copy_error();
  std::string piece(std::size_t{128} << 10U, '\0');
  while (const std::size_t size = stream(piece.data(), piece.size())) {
    if (size > piece.size()) throw UsageError("the stream gave more bytes than it was asked for");
    if (std::fwrite(piece.data(), 1, size, copy_.get()) != size) throw_copy_error();
    pause();
  }
}

Source Input::open() const {
  if (!copy_) return source_;
  if (std::fseek(copy_.get(), 0, SEEK_SET) != 0) throw_copy_error();
  return Stream{[file = copy_.get()](char* buffer, std::size_t size) {
    const std::size_t count = std::fread(buffer, 1, size, file);
    if (std::ferror(file) != 0) throw_copy_error();
    return count;
  }};
}

void Input::pause() const {
  if (options_.on_block) options_.on_block();
}

Report Input::read(const Layout& layout, Wants wants, const std::function<bool(const Batch&)>& visit) const {
  Reader reader{layout, open(), {.threads = options_.threads}, wants};
  while (const Batch* const batch = reader.next()) {
    pause();
    if (!visit(*batch)) break;
  }
  return reader.finish();
}

}  // namespace rowcall::detail::infer
