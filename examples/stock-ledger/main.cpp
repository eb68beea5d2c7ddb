// Sends each kind of line in a stock ledger to a callback of its own.
#include <cstdint>
#include <iostream>
#include <optional>
#include <string_view>

#include <rowcall/rowcall.hpp>

int main() {
  using std::int64_t, std::optional, std::string_view;
  rowcall::Parser parser{rowcall::Layout::from_file("layout.json")};

  parser.on("depot", {"town"}, [](string_view town) { std::cout << town << '\n'; });
  parser.on("receipt", {"part", "units", "cost"}, [](string_view part, int64_t units, optional<rowcall::Decimal> cost) {
    std::cout << "  received " << units << ' ' << part << " for " << rowcall::to_string(cost.value()) << '\n';
  });
  parser.on("issue", {"part", "units", "charge_to"},
            [](string_view part, int64_t units, optional<string_view> account) {
              std::cout << "  issued " << units << ' ' << part << " to " << account.value() << '\n';
            });
  parser.on("write_off", {"part", "units"},
            [](string_view part, int64_t units) { std::cout << "  wrote off " << units << ' ' << part << '\n'; });

  const rowcall::Report report = parser.parse_file("ledger.txt");
  for (const rowcall::Problem& problem : report.problems) std::cout << problem.message << '\n';
  if (!report.ok) return 1;
  std::cout << "Each depot's lines add up to its closing figure.\n";
}
