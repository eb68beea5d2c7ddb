#include "scan/targets.hpp"

#include "scan/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/targets.cpp"
#include <hwy/foreach_target.h>  // Before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rowcall::scan::HWY_NAMESPACE {

const char* own_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace rowcall::scan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowcall::scan {

HWY_EXPORT(own_name);

std::string_view current_target() { return HWY_DYNAMIC_DISPATCH(own_name)(); }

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
#endif
