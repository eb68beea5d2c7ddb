// Memory straight from the operating system.
#pragma once

#include <cstddef>

namespace rowcall::detail {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

/// Whole huge pages where the system has them, so that one fault does the work of 512.
/// A page takes no memory until it is touched.
class HugePages {
 public:
  /// At least `bytes`. Throws `std::bad_alloc`.
  explicit HugePages(std::size_t bytes);
  HugePages(const HugePages&) = delete;
  HugePages& operator=(const HugePages&) = delete;
  ~HugePages();

  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  std::size_t size_;
  void* mapping_;
  std::byte* data_;
};

}  // namespace rowcall::detail
