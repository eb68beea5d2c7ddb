#include <cstddef>
#include <span>
#include <string>

#include <fmt/format.h>

#include <rowcall/errors.hpp>
#include <rowcall/split.hpp>

#include "engine/ranges/saved.hpp"
#include "engine/tally.hpp"

namespace rowcall {
namespace {

detail::Receipt receipt_at(std::span<const std::string> receipts, std::size_t index) {
  if (receipts[index].empty())
    throw UsageError(fmt::format("report {} is not that of a range which was read to its end", index + 1));
  return detail::load_receipt(receipts[index]);
}

}  // namespace

Report join_reports(std::span<const std::string> receipts) {
  if (receipts.empty()) throw UsageError("there are no reports to join; a split has at least one range");
  const auto [whole, first] = receipt_at(receipts, 0);
  detail::Tally tally;
  for (std::size_t index = 0; index < receipts.size(); ++index) {
    const auto [place, part] = receipt_at(receipts, index);
    if (place.split != whole.split)
      throw UsageError(fmt::format("report {} is of another split than report 1", index + 1));
    if (place.index < index) throw UsageError(fmt::format("range {} of {} comes twice", place.index + 1, whole.count));
    if (place.index > index)
      throw UsageError(fmt::format("range {} of {} is missing or out of order", index + 1, whole.count));
    tally.add(part);
  }
  if (receipts.size() < whole.count)
    throw UsageError(fmt::format("range {} of {} is missing", receipts.size() + 1, whole.count));
  Report report = tally.report(whole.max_rejects, whole.complete);
  report.name = first.name;
  report.header = first.header;
  return report;
}

}  // namespace rowcall
