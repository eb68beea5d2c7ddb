#include "scan/targets.hpp"

#include "scan/highway.hpp"

#include <hwy/targets.h>

namespace rowcall::scan {

void for_each_target(const std::function<void(std::string_view name)>& visit) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  };
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    const Restore restore;
    hwy::SetSupportedTargetsForTest(target);
    visit(hwy::TargetName(target));
  }
}

}  // namespace rowcall::scan
