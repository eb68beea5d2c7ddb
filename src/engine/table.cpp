#include "engine/table.hpp"

namespace rowcall::detail {

void Table::reject(std::size_t row, Finding finding) {
  if (!is_open(row)) return;
  if (owner != nullptr) return owner->reject(instances[row].owner_row, std::move(finding));
  fates[row] = Fate::rejected;
  all_kept = false;
  finding.frame = frames[row];
  findings.push_back(std::move(finding));
}

void Table::warn(std::size_t row, Finding finding) {
  if (silent) return;
  if (owner != nullptr) return owner->warn(instances[row].owner_row, std::move(finding));
  finding.frame = frames[row];
  finding.level = Level::warn;
  finding.rejects = false;
  findings.push_back(std::move(finding));
}

void Table::reject_broken(std::size_t row, Finding finding) {
  broken.push_back(static_cast<std::uint32_t>(row));
  if (owner != nullptr && finding.code != Code::value)
    return owner->reject_broken(instances[row].owner_row, std::move(finding));
  reject(row, std::move(finding));
}

}  // namespace rowcall::detail
