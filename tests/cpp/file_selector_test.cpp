#include <doctest/doctest.h>

#include <rowcall/errors.hpp>
#include <rowcall/file_selector.hpp>

namespace {

using namespace rowcall;

Layout daily() {
  return Layout::from_json(R"({"format": "delimited", "file_name": "pay_{day:%Y%m%d}_{part:int}.csv",
                               "records": [{"name": "row", "header": true}]})");
}

constexpr DateTime noon_of_day_two{std::int64_t{36} * 3'600'000'000};

TEST_CASE("a selector gives a name's captures") {
  const FileSelector selector{daily()};
  CHECK(selector.captures().at(1).name == "part");
  CHECK((selector.match("PAY_19700102_07.csv.gz") == std::vector<Value>{Date{1}, std::int64_t{7}}));
  for (const char* name : {"", "pay_19700132_7.csv", "pay_19700102_7.csv.part", "pay_\xFF.csv"}) {
    CHECK_FALSE(selector.match(name).has_value());
    CHECK_FALSE(selector.selects(name, {}, {}));
  }
}

TEST_CASE("a selector's condition sees captures, facts and the clock") {
  const FileFacts facts{.modified = noon_of_day_two, .size = 10, .read_only = false};
  for (const auto& [select, expected] : {std::pair{"file.day = today() and file.part = 7", true},
                                         {"file.day < today()", false},
                                         {"file.modified = now() and file.size = 10 and not file.read_only", true},
                                         {"date(file.created) = today()", false},
                                         {"file.accessed is null and file.name like 'pay%'", true}}) {
    CAPTURE(select);
    CHECK(FileSelector{daily(), select}.selects("pay_19700102_7.csv", facts, noon_of_day_two) == expected);
  }
  CHECK((FileSelector{daily(), "file.day in (today(), today())"}.inputs() ==
         std::vector<std::string>{"file.day", "today()"}));
}

TEST_CASE("a selector refuses what it cannot work out") {
  for (const char* select : {"", "file.size", "file.dya = today()", "day = today()", "count(*) > 0", "today(1)"}) {
    CHECK_THROWS_AS((FileSelector{daily(), select}), UsageError);
  }
  const FileSelector dividing{daily(), "1 % file.part = 0"};
  CHECK_THROWS_AS(dividing.selects("pay_19700102_0.csv", {}, {}), Error);
}

}  // namespace
