// A queue of bytes that takes the same memory however long it gets, for what can be judged only by what comes later.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <string_view>

#include "os/file.hpp"

namespace rowcall::detail {

/// It compresses what it is given, and keeps that in a scratch file once it is a few megabytes. Each call may throw
/// `IoError`.
class Spool {
 public:
  void append(std::string_view bytes);

  /// The first `count` bytes, or all that there are. The view lasts until the next call.
  std::string_view take(std::size_t count);

  bool empty() const { return size_ == 0; }

 private:
  void store_page();
  void load_page();

  // In the queue's order.
  std::string front_;
  std::size_t taken_ = 0;  // Of `front_`.
  std::list<std::string> pages_;
  std::unique_ptr<ScratchFile> file_;
  std::string back_;

  std::uint64_t size_ = 0;
  std::size_t page_memory_ = 0;
};

}  // namespace rowcall::detail
