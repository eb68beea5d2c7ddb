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

}  // namespace rowcall::detail
