#include "os/python/interrupts.hpp"

#include <signal.h>

#include <atomic>
#include <cstddef>
#include <mutex>
#include <utility>

namespace rowcall::detail {
namespace {

std::atomic<unsigned> interrupts{0};
std::atomic_flag passing_on;  // A handler that was put over ours may call it, and then come to lie under it.
struct sigaction underneath{};

std::mutex changing;
std::size_t watches = 0;
bool installed = false;  // And not taken away by us: another handler may lie over ours, and still call it.

void note_and_pass_on(int number, siginfo_t* details, void* context) {
  ++interrupts;
  if (passing_on.test_and_set()) return;
  if ((underneath.sa_flags & SA_SIGINFO) != 0) {
    underneath.sa_sigaction(number, details, context);
  } else {
    underneath.sa_handler(number);
  }
  passing_on.clear();
}

struct sigaction current_action() {
  struct sigaction action{};
  ::sigaction(SIGINT, nullptr, &action);
  return action;
}

/// Whatever the flags: one who saved ours and put it back with `signal` has dropped them.
bool is_ours(const struct sigaction& action) { return action.sa_sigaction == note_and_pass_on; }

}  // namespace

InterruptWatch::InterruptWatch() : heard_before_(interrupts) {
  const std::lock_guard lock(changing);
  ++watches;
  struct sigaction action = current_action();
  if (is_ours(action) || action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return;
  if (installed && action.sa_handler != underneath.sa_handler) return;  // The one underneath would be lost.
  installed = true;
  underneath = action;
  action.sa_flags |= SA_SIGINFO;
  action.sa_sigaction = note_and_pass_on;
  ::sigaction(SIGINT, &action, nullptr);
}

void InterruptWatch::close() {
  const std::lock_guard lock(changing);
  if (!std::exchange(open_, false) || --watches != 0 || !is_ours(current_action())) return;
  ::sigaction(SIGINT, &underneath, nullptr);
  installed = false;
}

bool InterruptWatch::heard() const { return interrupts != heard_before_; }

}  // namespace rowcall::detail
