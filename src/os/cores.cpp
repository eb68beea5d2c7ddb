#include "os/cores.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

namespace rowcall::detail {

std::size_t usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<std::size_t>(CPU_COUNT(&allowed));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

long process_id() { return ::getpid(); }

}  // namespace rowcall::detail
