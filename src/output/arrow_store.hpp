// Memory for chunks that are all kept, and all freed together.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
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
  ChunkStore(std::uint64_t expected_bytes, std::shared_ptr<SparePages> spare)
      : expects_much_(expected_bytes >= worth_huge_pages), spare_(std::move(spare)) {}
  ChunkStore(ChunkStore&&) = default;
  ChunkStore& operator=(ChunkStore&&) = delete;
  ~ChunkStore() {
    if (spare_) spare_->keep(slabs_);
  }

  bool is_large() const { return !slabs_.empty(); }

  std::byte* allocate(std::size_t bytes) {
    held_ += bytes;
    if (!expects_much_ && held_ < worth_huge_pages) {
      return pieces_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(bytes)).get();
    }
    if (bytes > room_) {
      if (!spare_ || bytes > slab_bytes || !spare_->lend(slabs_)) slabs_.emplace_front(std::max(bytes, slab_bytes));
      const HugePages& slab = slabs_.front();
      next_ = slab.data();
      room_ = slab.size();
    }
    room_ -= bytes;
    return std::exchange(next_, next_ + bytes);
  }

 private:
  static constexpr std::size_t worth_huge_pages = huge_page_bytes / 2;
  static constexpr std::size_t slab_bytes = SparePages::slab_bytes;

  bool expects_much_;
  std::shared_ptr<SparePages> spare_;
  std::size_t held_ = 0;
  std::vector<std::unique_ptr<std::byte[]>> pieces_;
  std::list<HugePages> slabs_;
  std::byte* next_ = nullptr;  // In the newest slab.
  std::size_t room_ = 0;
};

}  // namespace rowcall::detail
