// Memory for chunks that are all kept, and all freed together.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <utility>
#include <vector>

#include "os/memory.hpp"

namespace rowcall::detail {

/// One thread's share. Page faults cost as much as parsing, so a large output comes from huge pages; but one of those
/// takes longer to clear than a small file takes to read, so a small output comes from the heap.
class alignas(64) ChunkStore {
 public:
  /// `expected_bytes` is roughly how much it will hold, or 0.
  explicit ChunkStore(std::uint64_t expected_bytes) : expects_much_(expected_bytes >= worth_huge_pages) {}

  std::byte* allocate(std::size_t bytes) {
    held_ += bytes;
    if (!expects_much_ && held_ < worth_huge_pages) {
      return pieces_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(bytes)).get();
    }
    if (bytes > room_) {
      // Slabs grow with the output, so that the ends left unused stay a small share of it.
      const HugePages& slab = slabs_.emplace_front(std::max(bytes, std::clamp(held_, least_slab, most_slab)));
      next_ = slab.data();
      room_ = slab.size();
    }
    room_ -= bytes;
    return std::exchange(next_, next_ + bytes);
  }

 private:
  static constexpr std::size_t worth_huge_pages = huge_page_bytes / 2;
  static constexpr std::size_t least_slab = 8 * huge_page_bytes;
  static constexpr std::size_t most_slab = 64 * huge_page_bytes;

  bool expects_much_;
  std::size_t held_ = 0;
  std::vector<std::unique_ptr<std::byte[]>> pieces_;
  std::forward_list<HugePages> slabs_;
  std::byte* next_ = nullptr;  // In the newest slab.
  std::size_t room_ = 0;
};

}  // namespace rowcall::detail
