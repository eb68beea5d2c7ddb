// Memory straight from the operating system.
#pragma once

#include <cstddef>
#include <list>
#include <mutex>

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

/// Keeps the pages of results that are gone for the next ones, as the allocators of Polars and Arrow do: the system
/// takes longer to clear new pages than rowcall takes to fill them. It may take them back whenever memory is short.
class SparePages {
 public:
  static constexpr std::size_t slab_bytes = 16 * huge_page_bytes;
  static constexpr std::size_t most_slabs = 32;

  /// Moves one slab, which holds old bytes, to the front of `slabs`; false if there is none.
  bool lend(std::list<HugePages>& slabs);
  /// Takes what it has room for.
  void keep(std::list<HugePages>& slabs) noexcept;

 private:
  std::mutex mutex_;  // Never waited for: after a fork, its holder may be gone.
  std::list<HugePages> slabs_;
};

}  // namespace rowcall::detail
