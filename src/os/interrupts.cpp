#include "os/interrupts.hpp"

#include <signal.h>

#include <atomic>
#include <cstddef>
#include <mutex>

namespace rowcall::detail {
namespace {

std::atomic<unsigned> interrupts{0};
std::atomic_flag passing_on;  // A handler that was put over ours may call it, and then come to lie under it.
struct sigaction underneath{};

std::mutex changing;
std::size_t watches = 0;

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

bool is_ours(const struct sigaction& action) {
  return (action.sa_flags & SA_SIGINFO) != 0 && action.sa_sigaction == note_and_pass_on;
}

}  // namespace

InterruptWatch::InterruptWatch() : heard_before_(interrupts) {
  const std::lock_guard lock(changing);
  ++watches;
  struct sigaction action = current_action();
  if (is_ours(action) || action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return;
  underneath = action;
  action.sa_flags |= SA_SIGINFO;
  action.sa_sigaction = note_and_pass_on;
  ::sigaction(SIGINT, &action, nullptr);
}

InterruptWatch::~InterruptWatch() {
  const std::lock_guard lock(changing);
  if (--watches == 0 && is_ours(current_action())) ::sigaction(SIGINT, &underneath, nullptr);
}

bool InterruptWatch::heard() const { return interrupts != heard_before_; }

}  // namespace rowcall::detail
