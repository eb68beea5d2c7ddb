#include "os/memory.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace rowcall::detail {

// One spare huge page is mapped, because only an aligned range can be given huge pages.
HugePages::HugePages(std::size_t bytes)
    : size_((bytes + huge_page_bytes - 1) & ~(huge_page_bytes - 1)),
      mapping_(mmap(nullptr, size_ + huge_page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      data_(static_cast<std::byte*>(mapping_)) {
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  data_ += -reinterpret_cast<std::uintptr_t>(mapping_) & (huge_page_bytes - 1);
#ifdef MADV_HUGEPAGE
  madvise(data_, size_, MADV_HUGEPAGE);  // If it is refused, small pages serve.
#endif
}

HugePages::~HugePages() { munmap(mapping_, size_ + huge_page_bytes); }

bool SparePages::lend(std::list<HugePages>& slabs) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || slabs_.empty()) return false;
  slabs.splice(slabs.begin(), slabs_, slabs_.begin());
  return true;
}

void SparePages::keep(std::list<HugePages>& slabs) noexcept {
  slabs.remove_if([](const HugePages& slab) {
    return slab.size() != slab_bytes || madvise(slab.data(), slab.size(), MADV_FREE) != 0;
  });
  const std::unique_lock lock(mutex_, std::try_to_lock);
  while (lock && !slabs.empty() && slabs_.size() < most_slabs) slabs_.splice(slabs_.begin(), slabs, slabs.begin());
}

}  // namespace rowcall::detail
