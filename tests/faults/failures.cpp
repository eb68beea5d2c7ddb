#include "failures.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <new>

namespace rowcall::testing {
namespace {

// Set while there is one thread.
struct {
  bool armed;
  Call call;
  std::size_t first;
  bool lasting;
  int error;
} plan;

std::atomic<std::size_t> calls, allocations_made, allocations_held, bytes_held, most_bytes_held, mappings_held;

bool fails(Call call) {
  if (!plan.armed || plan.call != call) return false;
  const std::size_t number = calls++;
  if (number < plan.first || (number > plan.first && !plan.lasting)) return false;
  errno = plan.error;
  return true;
}

void* allocate(std::size_t size, std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) noexcept {
  void* memory = nullptr;
  if (fails(Call::allocate) || ::posix_memalign(&memory, static_cast<std::size_t>(alignment), size) != 0)
    return nullptr;
  ++allocations_made;
  ++allocations_held;
  const std::size_t held = bytes_held += ::malloc_usable_size(memory);
  if (held > most_bytes_held) most_bytes_held = held;
  return memory;
}

void* or_throw(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

void release(void* memory) noexcept {
  if (memory == nullptr) return;
  --allocations_held;
  bytes_held -= ::malloc_usable_size(memory);
  std::free(memory);
}

}  // namespace

Failure::Failure(Call call, std::size_t first, bool lasting, int error) : first_(first) {
  calls = 0;
  plan = {true, call, first, lasting, error};
}

Failure::~Failure() { plan.armed = false; }

bool Failure::happened() const { return calls > first_; }

Held Held::now() {
  constexpr int descriptors_checked = 32;
  std::size_t descriptors = 0;
  for (int descriptor = 0; descriptor < descriptors_checked; ++descriptor)
    descriptors += ::fcntl(descriptor, F_GETFD) >= 0 ? 1 : 0;
  return {allocations_held, mappings_held, descriptors};
}

Meter::Meter() : allocations_(allocations_made), bytes_(bytes_held) { most_bytes_held = bytes_; }

std::size_t Meter::allocations() const { return allocations_made - allocations_; }

std::size_t Meter::peak_bytes() const { return most_bytes_held - bytes_; }

// What the linker's --wrap asks for.
extern "C" {

ssize_t __real_read(int descriptor, void* buffer, std::size_t count);
ssize_t __real_pread(int descriptor, void* buffer, std::size_t count, off_t offset);
ssize_t __real_pwrite(int descriptor, const void* buffer, std::size_t count, off_t offset);
void* __real_mmap(void* place, std::size_t size, int protection, int flags, int descriptor, off_t offset);
int __real_munmap(void* place, std::size_t size);

ssize_t __wrap_read(int descriptor, void* buffer, std::size_t count) {
  return fails(Call::read) ? -1 : __real_read(descriptor, buffer, count);
}

// These two do only part of what they are asked, as the system may.
ssize_t __wrap_pread(int descriptor, void* buffer, std::size_t count, off_t offset) {
  return fails(Call::read) ? -1 : __real_pread(descriptor, buffer, count - count / 64, offset);
}

ssize_t __wrap_pwrite(int descriptor, const void* buffer, std::size_t count, off_t offset) {
  return fails(Call::write) ? -1 : __real_pwrite(descriptor, buffer, count - count / 64, offset);
}

void* __wrap_mmap(void* place, std::size_t size, int protection, int flags, int descriptor, off_t offset) {
  if (fails(Call::map)) return MAP_FAILED;
  ++mappings_held;
  return __real_mmap(place, size, protection, flags, descriptor, offset);
}

int __wrap_munmap(void* place, std::size_t size) {
  --mappings_held;
  return __real_munmap(place, size);
}

}  // extern "C"

}  // namespace rowcall::testing

using rowcall::testing::allocate;
using rowcall::testing::or_throw;
using rowcall::testing::release;

// Every form, since a sanitizer's own would not fall back on these.
void* operator new(std::size_t size) { return or_throw(allocate(size)); }
void* operator new[](std::size_t size) { return or_throw(allocate(size)); }
void* operator new(std::size_t size, std::align_val_t to) { return or_throw(allocate(size, to)); }
void* operator new[](std::size_t size, std::align_val_t to) { return or_throw(allocate(size, to)); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return allocate(size); }
void operator delete(void* memory) noexcept { release(memory); }
void operator delete[](void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete[](void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }
