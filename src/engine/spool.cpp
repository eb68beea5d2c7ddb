#include "engine/spool.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include <zstd.h>
#include <zstd_errors.h>

#include <fmt/format.h>

#include <rowcall/errors.hpp>

namespace rowcall::detail {
namespace {

constexpr std::size_t page_bytes = std::size_t{256} << 10U;
constexpr std::size_t most_page_memory = std::size_t{2} << 20U;

std::size_t checked(std::size_t status) {
  if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  if (ZSTD_isError(status) != 0)
    throw IoError(fmt::format("a scratch file is damaged ({})", ZSTD_getErrorName(status)));
  return status;
}

}  // namespace

void Spool::append(std::string_view bytes) {
  size_ += bytes.size();
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, page_bytes - back_.size());
    back_ += part;
    bytes.remove_prefix(part.size());
    if (back_.size() == page_bytes) store_page();
  }
}

void Spool::store_page() {
  std::string page(ZSTD_compressBound(page_bytes), '\0');
  const std::size_t size = checked(ZSTD_compress(page.data(), page.size(), back_.data(), back_.size(), 1));
  page.resize(size);
  back_.clear();
  // Where nothing can be written, as in some containers, memory must do.
  if (!file_ && page_memory_ > most_page_memory) file_ = ScratchFile::create();
  if (file_) {
    file_->append({reinterpret_cast<const char*>(&size), sizeof size});
    file_->append(page);
  } else {
    page_memory_ += sizeof page + pages_.emplace_back(page).size();  // A copy has no spare room.
  }
}

void Spool::load_page() {
  front_.erase(0, std::exchange(taken_, 0));
  std::string page;
  if (!pages_.empty()) {
    page = std::move(pages_.front());
    pages_.pop_front();
  } else if (file_ && file_->has_unread()) {
    std::size_t size = 0;
    file_->read(reinterpret_cast<char*>(&size), sizeof size);
    page.resize(size);
    file_->read(page.data(), size);
  } else {
    front_ += back_;
    return back_.clear();
  }
  const std::size_t kept = front_.size();
  front_.resize(kept + page_bytes);
  checked(ZSTD_decompress(front_.data() + kept, page_bytes, page.data(), page.size()));
}

std::string_view Spool::take(std::size_t count) {
  count = static_cast<std::size_t>(std::min<std::uint64_t>(count, size_));
  while (front_.size() - taken_ < count) load_page();
  size_ -= count;
  return std::string_view{front_}.substr(std::exchange(taken_, taken_ + count), count);
}

}  // namespace rowcall::detail
