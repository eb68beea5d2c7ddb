// Crosses the library's edge both ways: calls, callbacks, threads and exceptions.
#include <iostream>
#include <string_view>

#include <rowcall/rowcall.hpp>

namespace {

struct Own {};

template <class Thrown, class Action>
void expect(std::string_view label, Action action) {
  try {
    static_cast<void>(action());
  } catch (const Thrown&) {
    std::cout << "caught " << label << '\n';
  }
}

}  // namespace

int main() {
  const auto layout = rowcall::Layout::builtin("deb822");
  rowcall::Parser parser{layout, {.threads = 2}};
  parser.on_columns(layout.tables().front().name,
                    [](const rowcall::Columns& sets) { std::cout << sets.size() << " set\n"; });
  std::cout << (parser.parse("Package: a\n").ok ? "ok\n" : "not ok\n");

  expect<rowcall::LayoutError>("LayoutError", [] { rowcall::Layout::from_json("{"); });
  expect<rowcall::IoError>("IoError", [] { rowcall::Layout::from_file("/no/such/layout"); });
  expect<rowcall::UsageError>("UsageError", [&] { layout.field<double>("no", "such"); });
  expect<rowcall::Error>("Error", [] { rowcall::Layout::builtin("none"); });
  rowcall::Parser throwing{layout};
  throwing.on(layout.tables().front().name, [](const rowcall::Record&) { throw Own{}; });
  expect<Own>("its own", [&] { return throwing.parse("Package: a\n"); });
}
