#include <filesystem>
#include <fstream>

#include "layout_support.hpp"

namespace rowcall::layout_test {
namespace {

std::string with(const std::string& key) { return fields("delimited", "{`name`:`a`}", "," + key); }

TEST_CASE("layout JSON: a syntax error has its line and column") {
  check_refusals({
      {"", "$", "empty"},
      {" [1]", "$", "line 1, column 2"},
      {"{\n `format`: `fixed`\n `records`: []}", "$", "line 3"},
      {"{\n`é`: fixed}", "$", "line 2, column 6: expected a value, found `fixed`"},
      {"{\n`format`: `fixed,\n`records`: []}", "$", "line 2, column 11"},
      {"{`delimiter`: `\t`}", "$", "raw tab"},
      {"{`escape`: `\\q`}", "$", "column 12: bad escape"},
      {"{`length`: 01}", "$", "found `01`"},
      {"{`length`: 1.}", "$", "found `1.`"},
      {"{`ragged`: True}", "$", "found `True`"},
      {"{`a`: 1,}", "$", "line 1"},
      {"{`a`: [1,]}", "$", "line 1"},
      {"{`a`: [1}", "$", "line 1"},
      {"{`a`: {}", "$", "line 1"},
      {"{`a`: 1", "$", "does not end with }"},
      {"{} {}", "$", "column 4: there is more"},
      {"{`a`:`\xff`}", "$", "not UTF-8"},
      {"{`a`:" + std::string(5000, '[') + std::string(5000, ']') + "}", "$", "max_layout_depth"},
  });
}

TEST_CASE("layout JSON: keys and values") {
  check_refusals({
      {"{`records`:[]}", "$", "`format` is missing"},
      {"{`format`:`fixed`}", "$", "`records` is missing"},
      {file("csv", ""), "$.format", "`fixed` or `delimited` or `keyvalue`, found `csv`"},
      {file("fixed", "{}"), "$.records[0]", "`name` is missing"},
      {fields("fixed", "{`widht`:3}"), "$.records[0].fields[0].widht", "did you mean `width`?"},
      {fields("fixed", "{`width`:3,`width`:4}"), "$.records[0].fields[0].width", "twice"},
      {fields("fixed", "{`width`:`3`}"), "$.records[0].fields[0].width", "a whole number or `rest`"},
      {fields("fixed", "{`width`:-3}"), "$.records[0].fields[0].width", "found -3"},
      {fields("fixed", "{`width`:1.5}"), "$.records[0].fields[0].width", "found 1.5"},
      {fields("fixed", "{`width`:18446744073709551615}"), "$.records[0].fields[0].width", "smaller"},
      {fields("fixed", "{`is`:[]}"), "$.records[0].fields[0].is", "at least one"},
      {fields("fixed", "{`is`:[`a`,null]}"), "$.records[0].fields[0].is[1]", "found null"},
      {fields("fixed", "{`name`:``}"), "$.records[0].fields[0].name", "a name"},
      {with("`description`:1"), "$.description", "expected text"},
      {with("`checks`:[{`name`:`c`}]"), "$.checks[0]", "`rule` is missing"},
      {with("`quote`:`«`"), "$.quote", "one ASCII character"},
      {with("`max_rejects`:`2`"), "$.max_rejects", "a share"},
      {with("`max_rejects`:`0.00001%`"), "$.max_rejects", "four decimals"},
      {with("`future`:1,`version`:2"), "$.version", "not 2"},
  });
}

TEST_CASE("layout JSON: numbers keep their digits") {
  const Layout layout = load(fields("delimited",
                                    "{`name`:`a`,`default`: 0.10 ,`null`:[-1e0, 123456789012345678901234567890]},"
                                    "{`name`:`b`,`type`:`bool`,`default`:true}"));
  const auto& specs = layout.spec().records[0].fields;
  CHECK(specs[0].default_value == "0.10");
  CHECK(specs[0].null == std::vector<std::string>{"-1e0", "123456789012345678901234567890"});
  CHECK(specs[1].default_value == "true");
}

TEST_CASE("layout JSON: the keys of the file") {
  const Layout layout = load("\xEF\xBB\xBF" + with("`$schema`:`s`,`version`:1,`description`:`d`,`quote`:null,"
                                                   "`delimiter`:`\\t`,`max_rejects`:`2.5%`"));
  CHECK(!layout.spec().quote);
  CHECK(layout.spec().delimiter == "\t");
  CHECK(layout.spec().max_rejects.kind == RejectLimit::Kind::parts_per_million);
  CHECK(layout.spec().max_rejects.amount == 25000);
  CHECK(load(with("`max_rejects`:`unlimited`")).spec().max_rejects.kind == RejectLimit::Kind::unlimited);
  CHECK(load(with("`max_rejects`:7")).spec().max_rejects.amount == 7);
}

TEST_CASE("layout JSON: files") {
  const std::filesystem::path here = ROWCALL_SOURCE_DIR;
  CHECK_THROWS_AS(Layout::from_file(here / "absent.json"), IoError);
  CHECK_THROWS_AS(Layout::from_file(here), IoError);
  CHECK_THROWS_AS(Layout::from_file(here / "LICENSE"), LayoutError);
}

TEST_CASE("layout JSON: every example in the manual loads") {
  std::ifstream page{ROWCALL_SOURCE_DIR "/docs/layouts.md"};
  int examples = 0;
  for (std::string line; std::getline(page, line);) {
    if (line != "```json") continue;
    std::string example;
    while (std::getline(page, line) && line != "```") example += line + '\n';
    INFO(example);
    CHECK_NOTHROW(Layout::from_json(example));
    ++examples;
  }
  CHECK(examples >= 4);
}

}  // namespace
}  // namespace rowcall::layout_test
