#include <doctest/doctest.h>

#include <rowcall/catalog.hpp>
#include <rowcall/errors.hpp>

#include "layout/plan.hpp"

namespace rowcall {
namespace {

TEST_CASE("catalog: a name, its text and builtin:NAME give the same layout") {
  REQUIRE(!builtin_layout_names().empty());
  for (const std::string_view name : builtin_layout_names()) {
    const Layout layout = Layout::builtin(name);
    CHECK(layout.tables() == Layout::from_json(builtin_layout_text(name)).tables());
    CHECK(layout.tables() == load_layout(std::string{"builtin:"}.append(name)).tables());
  }
  CHECK_THROWS_AS(load_layout("builtin:"), LayoutError);
  CHECK_THROWS_AS(load_layout("nacha"), IoError);
}

TEST_CASE("catalog: threads check a NACHA file in any order") {
  const Layout layout = Layout::builtin("nacha");
  CHECK(!layout.plan().links_in_order);
  CHECK(!layout.plan().circular);
}

}  // namespace
}  // namespace rowcall
