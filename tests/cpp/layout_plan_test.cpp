#include "layout/plan.hpp"
#include "layout_support.hpp"

namespace rowcall::layout_test {
namespace {

using detail::Input;
using detail::Phase;
using detail::Plan;
using detail::Total;
using Indexes = std::vector<std::size_t>;

Plan plan_of(const std::string& text) { return load(text).plan(); }

/// Records `batch`, `entry` and `end`, each with a tag and an int `n`.
Plan batches(const std::string& entry_fields, const std::string& end_checks = "", const std::string& more = "") {
  const std::string n = "{`name`:`n`,`type`:`int`}";
  return plan_of(file("delimited",
                      "{`name`:`entry`,`parent`:`batch`,`fields`:[{`is`:`E`}," + n + entry_fields + "]}," +
                          "{`name`:`batch`,`fields`:[{`is`:`B`}," + n + "]}," +
                          "{`name`:`end`,`parent`:`batch`,`fields`:[{`is`:`Z`}," + n + "],`checks`:[" + end_checks +
                          "]}",
                      more));
}

TEST_CASE("plan: places and trims of fixed fields") {
  const std::string list = "{`is`:`É `},{`name`:`a`,`width`:4},{`name`:`b`,`start`:3,`width`:2,`type`:`int`}";
  const detail::RecordPlan record = plan_of(fields("fixed", list, ",`length`:9")).records[0];
  CHECK(record.fields[0].is == std::vector<Value>{std::string{"É"}});
  CHECK(Indexes{record.fields[1].start, record.fields[2].start, record.extent} == Indexes{2, 2, 6});
  CHECK(record.length == 9);
  CHECK(record.fields[1].trim == Trim::right);
  CHECK(record.fields[2].trim == Trim::both);
  CHECK(plan_of(fields("fixed", list, ",`positions`:`bytes`")).records[0].fields[1].start == 3);
  CHECK(plan_of(fields("fixed", list + ",{`width`:`rest`}")).records[0].extent == rest_of_line);
}

TEST_CASE("plan: places of delimited fields and captures") {
  const Plan plan = plan_of(file("delimited",
                                 "{`name`:`r`,`fields`:[{},{`name`:`x`,`expr`:`field(1)`},{`name`:`a`}]},"
                                 "{`name`:`p`,`pattern`:`{u} {v:int}`,`fields`:[{`name`:`w`,`expr`:`v`}]}"));
  CHECK(plan.records[0].catch_all);
  CHECK(plan.records[0].extent == 2);
  CHECK(plan.records[0].fields[2].start == 1);
  CHECK(plan.records[0].fields[2].quoted_trim == Trim::none);
  CHECK(plan.records[0].fields[1].formula->inputs == std::vector<Input>{{Input::Kind::position, 0, 0}});
  CHECK(plan.records[1].fields[1].start == 1);
  CHECK(plan.tables[1].columns == std::vector<ColumnSchema>{{"u", {Type::text}, false},
                                                            {"v", {Type::integer}, false},
                                                            {"w", {Type::integer}, false}});
  CHECK(plan_of(file("delimited", "{`name`:`r`,`header`:true}")).tables[0].from_header);
}

TEST_CASE("plan: defaults are read with the field's type") {
  const std::pair<std::string, Value> cases[] = {
      {"`type`:`decimal`,`scale`:2,`implied`:true,`default`:1.5", Decimal{150, 2}},
      {"`type`:`decimal`,`scale`:2,`decimal_mark`:`,`,`default`:`1,5`", Decimal{150, 2}},
      {"`type`:`decimal`,`scale`:2,`decimal_mark`:`,`,`default`:1.5", Decimal{150, 2}},
      {"`type`:`date`,`format`:`%d%m%y`,`default`:`020170`", Date{1}},
      {"`type`:`date`,`format`:`%d%m%y`,`default`:`1970-01-02`", Date{1}},
      {"`default`:``", std::string{}},
      {"`expr`:`nullif(1, 1)`,`default`:7", std::int64_t{7}},
  };
  for (const auto& [keys, value] : cases) {
    const Plan plan = plan_of(fields("delimited", "{`name`:`a`," + keys + "},{}", ",`century_start`:1950"));
    CHECK(plan.records[0].fields[0].fallback == value);
    CHECK(!plan.tables[0].columns[0].nullable);
  }
}

TEST_CASE("plan: an offset in the format makes the column UTC") {
  const Layout layout = load(fields("delimited", "{`name`:`a`,`type`:`datetime`,`format`:`%Y%m%d%H%M%z`}"));
  CHECK(layout.tables()[0].columns[0].type.utc);
}

TEST_CASE("plan: text tests are taken out of a when") {
  const auto record = [](const std::string& when, const std::string& more = "") {
    return plan_of(file("fixed", "{`name`:`r`,`when`:`" + when + "`,`fields`:[{`name`:`a`,`width`:9}]}", more))
        .records[0];
  };
  const auto mixed = record("substr(line, 2, 2) in ('AB', 'CD') and a <> 'x' and substr(line, 1, 1) = 'Z'");
  REQUIRE(mixed.text_tests.size() == 2);
  CHECK(mixed.text_tests[0].start == 1);
  CHECK(mixed.text_tests[0].texts == std::vector<std::string>{"AB", "CD"});
  CHECK(mixed.when->inputs == std::vector<Input>{{Input::Kind::field, 0, 0}});
  CHECK(!record("substr(line, 1, 1) = 'Z'").when);
  for (const char* when : {"substr(line, 1, 2) = 'Z'", "substr(line, 1, 2) = 'É'", "substr(a, 1, 1) = 'Z'",
                           "substr(line, 1, 1) not in ('Z')", "substr(line, 1, 1) = 'Z' or a = 'x'"}) {
    CHECK(record(when).text_tests.empty());
  }
  CHECK(record("substr(line, 2, 1) = 'Z'", ",`positions`:`bytes`").text_tests.empty());
}

TEST_CASE("plan: a field wins over a built-in name, and may read later fields") {
  const Plan plan =
      plan_of(fields("delimited", "{`name`:`a`,`expr`:`r.b`},{`name`:`b`,`expr`:`line`},{`name`:`line`}"));
  CHECK(plan.records[0].derived == Indexes{1, 0});
  CHECK(plan.records[0].fields[1].formula->inputs == std::vector<Input>{{Input::Kind::field, 0, 2}});
}

TEST_CASE("plan: phases") {
  const Plan copied = batches(",{`name`:`of`,`expr`:`batch.n`},{`name`:`twice`,`expr`:`n * 2`}");
  CHECK(copied.records[0].fields[2].phase == Phase::deferred);
  CHECK(copied.records[0].fields[3].phase == Phase::local);
  CHECK(copied.records[1].remembered == Indexes{1});
  CHECK(copied.link_order == Indexes{1, 0, 2});
  CHECK(!copied.links_in_order);
  CHECK(copied.tables[0].columns.back().name == "_parent_line");
  CHECK(copied.tables[1].columns.back().name == "_line");

  for (const char* rest : {"`batch.n * 2`}", "`batch.n`,`required`:true}", "`batch.n`,`default`:0}",
                           "`line_number`},{`name`:`again`,`expr`:`of`}"}) {
    const Plan plan = batches(std::string{",{`name`:`of`,`expr`:"} + rest);
    CHECK(plan.records[0].fields[2].phase == Phase::linked);
    CHECK(plan.links_in_order);
  }
  CHECK(!batches("", "", ",`checks`:[`batch.n = count(entry)`]").links_in_order);
  CHECK(batches(",{`name`:`before`,`expr`:`\\`end\\`.n`}", "`n > entry.n`").circular);
}

TEST_CASE("plan: pairs that read their own set need no order") {
  const Plan plan = plan_of(file("keyvalue",
                                 "{`name`:`s`,`fields`:[{`name`:`id`}]},{`name`:`p`,`other_keys`:true,`parent`:`s`,"
                                 "`fields`:[{`name`:`id`,`expr`:`s.id`,`required`:true}]}"));
  CHECK(plan.records[1].fields[0].phase == Phase::linked);
  CHECK(!plan.records[1].catch_all);
  CHECK(!plan.links_in_order);
}

TEST_CASE("plan: scopes") {
  const auto record = [](const std::string& name, const std::string& parents) {
    return "{`name`:`" + name + "`,`fields`:[{`is`:`" + name + "`}]" + (parents.empty() ? "" : ",`parent`:" + parents) +
           "}";
  };
  const Plan plan = plan_of(file(
      "fixed", record("a", "") + "," + record("b", "`a`") + "," + record("c", "`a`") + "," + record("d", "[`c`,`b`]")));
  REQUIRE(plan.scopes.size() == 5);
  CHECK(plan.scopes[0].members == Indexes{0, 1, 2, 3});
  CHECK(plan.records[1].parent_scope == plan.records[2].parent_scope);
  CHECK(plan.scopes[2].openers == Indexes{1});
  CHECK(plan.scopes[2].closers == Indexes{0, 2});
  CHECK(plan.scopes[2].members == Indexes{1, 3});
  const detail::Scope& either = plan.scopes[plan.records[3].parent_scope.value()];
  CHECK(either.openers == Indexes{1, 2});
  CHECK(either.closers == Indexes{0});
}

TEST_CASE("plan: checks and totals") {
  const Plan plan = batches("",
                            "`n > 0`, `n + 1 = sum(entry.n * batch.n) % 10 + count(entry)`, `COUNT( entry ) < 5`,"
                            "`count(entry) filter (where entry.n > 0) <= count(*)`",
                            ",`checks`:[`count(entry) > 0`, `batch.n = 1`]");
  CHECK(plan.records[2].checks.size() == 1);
  REQUIRE(plan.group_checks.size() == 5);
  const detail::GroupCheck& check = plan.group_checks[0];
  CHECK(check.owner == 2);
  CHECK(check.scope == plan.records[2].parent_scope);
  CHECK(check.stated.at(0).text == "n + 1");
  CHECK(check.sides.at(1).text == "sum(entry.n * batch.n) % 10 + count(entry)");
  CHECK(check.totals == Indexes{0, 1});

  const Total& sum = plan.totals[0];
  CHECK(sum.record == 0);
  CHECK(sum.type == ValueType{Type::decimal, 0});
  CHECK(sum.argument->inputs == std::vector<Input>{{Input::Kind::field, 0, 1}, {Input::Kind::earlier, 1, 1}});
  CHECK(plan.group_checks[1].totals == Indexes{1});
  CHECK(plan.group_checks[1].sides.size() == 1);
  CHECK(plan.group_checks[2].totals == Indexes{2, 3});
  CHECK(plan.totals[3].kind == Total::Kind::count_all);
  CHECK(plan.totals[plan.group_checks[3].totals.at(0)].scope == 0);
  CHECK(plan.group_checks[4].sides.at(0).text == "batch.n");
  CHECK(batches("", "`sum(n) > 0`").totals[0].record == 2);
}

TEST_CASE("plan: the most fields, each reading the next") {
  LayoutSpec spec{.records = {{.name = "r"}}};
  auto& list = spec.records[0].fields;
  for (std::size_t i = 1; i < max_fields; ++i) {
    list.push_back({.name = "f" + std::to_string(i), .expr = "f" + std::to_string(i + 1)});
  }
  list.push_back({.name = "f" + std::to_string(max_fields), .type = Type::date});
  CHECK(Layout{spec}.tables()[0].columns[0].type.kind == Type::date);
  list.emplace_back();
  CHECK_THROWS_WITH(Layout{spec}, "$.records[0].fields: a record has at most 20000 fields (max_fields), not 20001");
}

TEST_CASE("plan: the most records") {
  LayoutSpec spec{.format = Format::fixed};
  const auto add = [&] {
    const std::string name = "r" + std::to_string(1000 + spec.records.size());
    spec.records.push_back({.name = name, .fields = {{.is = {name}}}});
  };
  while (spec.records.size() < max_record_types) add();
  CHECK(Layout{spec}.tables().size() == max_record_types);
  add();
  CHECK_THROWS_AS(Layout{spec}, LayoutError);
}

}  // namespace
}  // namespace rowcall::layout_test
