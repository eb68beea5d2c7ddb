// Repeating groups, and the `when`s of fields and records.
#include "layout/plan.hpp"
#include "layout_support.hpp"

namespace rowcall::layout_test {
namespace {

using detail::Input;
using detail::Phase;
using detail::Plan;
using Indexes = std::vector<std::size_t>;
using Inputs = std::vector<Input>;
using Kind = Input::Kind;

const std::string n = "{`name`:`n`,`type`:`int`}";

std::string group(const std::string& name, const std::string& repeat, const std::string& list,
                  const std::string& more = "") {
  return "{`name`:`" + name + "`,`repeat`:" + repeat + ",`fields`:[" + list + "]" + more + "}";
}

/// Records `r` (0), whose fields start with an int `n`, and `h` (1), which has one too.
std::string after_head(const std::string& list, const std::string& keys = "", const std::string& more = "") {
  return file("delimited",
              "{`name`:`r`,`fields`:[" + n + "," + list + "]" + keys + "},{`name`:`h`,`fields`:[{`is`:`H`}," + n + "]}",
              more);
}

Plan compiled(const std::string& text) { return load(text).plan(); }

std::vector<std::string> column_names(const TableSchema& table) {
  std::vector<std::string> names;
  for (const ColumnSchema& column : table.columns) names.push_back(column.name);
  return names;
}

TEST_CASE("groups: records, stand-ins and tables") {
  const std::string inner = group("i", "`k`", "{`name`:`v`}");
  const Plan plan = compiled(after_head(group("g", "2", "{`name`:`k`,`type`:`int`}," + inner) + ",{`name`:`z`}",
                                        ",`ragged`:true", ",`structure`:`h r*`"));
  REQUIRE(plan.records.size() == 4);
  const detail::RecordPlan& r = plan.records[0];
  CHECK((r.slides && r.has_children && r.extent == 2));
  CHECK((r.fields[1].group == 2 && !r.fields[1].output && r.fields[1].label.empty()));
  CHECK(Indexes{r.fields[1].start, r.fields[2].start} == Indexes{1, 1});
  const detail::RecordPlan& g = plan.records[2];
  CHECK((g.ragged && g.slides && !g.catch_all && !g.parent_scope && g.extent == 1 && g.repeat->times == 2));
  CHECK(plan.records[3].parents == Indexes{2});
  CHECK(plan.records[3].repeat->count->inputs == Inputs{{Kind::field, 2, 0}});
  CHECK(plan.link_order == Indexes{0, 1});
  using Names = std::vector<std::string>;
  CHECK(column_names(plan.tables[0]) == Names{"n", "z", "_line"});
  CHECK(column_names(plan.tables[2]) == Names{"k", "_parent_line", "_index"});
  CHECK(column_names(plan.tables[3]) == Names{"v", "_parent_line", "_parent_index", "_index"});
}

TEST_CASE("groups: places in a fixed record") {
  const std::string list = "{`width`:2}," + group("g", "3", "{`name`:`a`,`width`:4}") +
                           ",{`name`:`b`,`width`:1},{`name`:`c`,`start`:20,`width`:1}";
  const Plan plan = compiled(fields("fixed", list, ",`length`:20"));
  const std::vector<detail::Field>& r = plan.records[0].fields;
  CHECK(Indexes{r[1].start, r[1].width, r[2].start, r[3].start} == Indexes{2, 0, 2, 19});
  CHECK((r[3].anchored && !r[2].anchored));
  CHECK((plan.records[1].extent == 4 && !plan.records[1].length));
  CHECK(plan.unended_length == 20);
}

TEST_CASE("groups: a repeated key") {
  const Plan plan = compiled(fields("keyvalue", "{`name`:`p`,`key`:`Port`,`type`:`int`,`repeat`:true,`where`:`p>0`}"));
  const detail::RecordPlan& ports = plan.records[1];
  CHECK((ports.name == "p" && ports.repeat->kind == RepeatSpec::Kind::each && ports.fields.size() == 1));
  CHECK((ports.fields[0].label == "Port" && ports.fields[0].reading.type.kind == Type::integer));
  CHECK(ports.where->inputs == Inputs{{Kind::field, 1, 0}});
  CHECK(plan.records[0].fields[0].label.empty());
}

TEST_CASE("groups: names, phases and totals") {
  const Plan plan = compiled(
      after_head("{`name`:`of`,`expr`:`h.n`},{`name`:`m`,`type`:`int`}," +
                     group("g", "`rest`", n + ",{`name`:`x`,`expr`:`n + r.n + m + _index`},{`name`:`y`,`expr`:`of`}"),
                 ",`checks`:[`n = sum(g.n * m) + count(g) filter (where _index > 1)`]"));
  const detail::RecordPlan& g = plan.records[2];
  CHECK(g.fields[1].formula->inputs ==
        Inputs{{Kind::field, 2, 0}, {Kind::owner, 0, 0}, {Kind::owner, 0, 2}, {Kind::repeat_index, 2, 0}});
  CHECK(g.fields[1].phase == Phase::local);
  CHECK(g.fields[2].phase == Phase::linked);
  CHECK(plan.records[0].fields[1].phase == Phase::linked);
  CHECK(plan.link_order == Indexes{1, 0});
  CHECK((plan.links_in_order && !plan.reads_in_order));
  CHECK(plan.totals[0].argument->inputs == Inputs{{Kind::field, 2, 0}, {Kind::owner, 0, 2}});
  CHECK(plan.scopes[plan.totals[1].scope].members == Indexes{0, 2});
}

TEST_CASE("when: what is read before the line is cut") {
  for (const std::string& layout : {after_head("{`name`:`a`,`when`:`h.n = 1`}"), after_head("{}", ",`when`:`h.n = 1`"),
                                    after_head(group("g", "`h.n`", "{}"))}) {
    const Plan plan = compiled(layout);
    CHECK((plan.reads_in_order && plan.links_in_order && !plan.circular));
    CHECK(plan.records[1].remembered == Indexes{1});
  }
  const Plan local = compiled(
      after_head("{`name`:`m`,`expr`:`n * 2`},{`name`:`a`,`required`:true,`when`:`m = 2`}", ",`when`:`m > 0`"));
  CHECK((local.records[0].slides && local.records[0].fields[2].nullable && !local.reads_in_order));
  CHECK(compiled(after_head("{}", ",`when`:`line_number = 2`")).reads_in_order);
  CHECK(compiled(after_head("{}", ",`when`:`h.n = 1`")).link_order == Indexes{1, 0});
}

TEST_CASE("groups: misuse") {
  const std::string r = "$.records[0]";
  const std::string f = r + ".fields[1]";
  const std::string g = group("g", "2", "{`name`:`v`,`type`:`int`}");
  std::string deep = "{}";
  for (const char* name : {"a", "b", "c", "d", "e"}) deep = "{}," + group(name, "1", deep);
  const std::string four_down = ".fields[1].fields[1].fields[1].fields[1]";
  check_refusals({
      {after_head("{`repeat`:2,`fields`:[{}]}"), f + ".repeat", "`name`"},
      {after_head("{`name`:`g`,`fields`:[{}]}"), f + ".fields", "needs `repeat`"},
      {after_head("{`name`:`g`,`where`:`true`}"), f + ".where", "needs `repeat`"},
      {after_head("{`name`:`g`,`repeat`:2}"), f + ".fields", "each row holds"},
      {after_head(group("g", "2", "{`when`:`n = 1`}")), f + ".fields", "each row holds"},
      {after_head(group("g", "0", "{}")), f + ".repeat", "1 to 10000"},
      {after_head(group("g", "false", "{}")), f + ".repeat", "a count, an expression"},
      {after_head(group("g", "true", "{}")), f + ".repeat", "keyvalue"},
      {after_head(group("g", "`n / 2`", "{}")), f + ".repeat", "an int"},
      {after_head(group("g", "`z`", "{}") + ",{`name`:`z`,`type`:`int`}"), f + ".repeat", "before this one"},
      {after_head(group("g", "2", "{}", ",`type`:`int`")), f + ".type", "group's `fields`"},
      {after_head(group("g", "2", "{}", ",`when`:`true`")), f + ".when", "its `where`"},
      {after_head(group("g", "2", "{}", ",`where`:`n`")), f + ".where", "bool"},
      {after_head(group("h", "2", "{}")), f + ".name", "twice"},
      {after_head(group("g", "2", "{`is`:`A`}")), f + ".fields[0].is", "repeating group"},
      {after_head(group("g", "2", "{`name`:`_index`}")), f + ".fields[0].name", "reserved"},
      {after_head(group("g", "2", "{`width`:`rest`}")), f + ".fields[0].width", "next row"},
      {after_head(group("g", "2", "{}," + group("i", "`rest`", "{}"))), f + ".fields[1].repeat", "next row"},
      {after_head(group("g", "2", "{},{`name`:`x`,`expr`:`field(1)`}")), f + ".fields[1].expr", "field(N)"},
      {after_head(group("g", "2", "{},{`when`:`z = ''`}") + ",{`name`:`z`}"), f + ".fields[1].when", "before"},
      {after_head(group("g", "`rest`", "{}") + ",{}"), r + ".fields[2]", "`rest`"},
      {after_head(g + ",{`is`:`A`}"), r + ".fields[2].is", "cannot follow"},
      {after_head(g + ",{`name`:`x`,`expr`:`g`}"), r + ".fields[2].expr", "not a value"},
      {after_head(g, ",`where`:`g.v = 1`"), r + ".where", "only in a total"},
      {after_head(g, ",`header`:true"), f + ".repeat", "`header`"},
      {after_head(g, ",`ignore`:true"), f + ".repeat", "ignored"},
      {after_head(g, ",`parent`:`g`"), r + ".parent", "cannot be a parent"},
      {after_head(g, "", ",`structure`:`r g`"), "$.structure", "repeating group"},
      {fields("delimited", deep), f + four_down + ".repeat", "4 deep"},
      {fields("fixed", group("g", "3", "{`width`:4}"), ",`length`:11"), r + ".fields", "position 12"},
      {fields("keyvalue", n + ",{`name`:`g`,`repeat`:2}"), f + ".repeat", "only be true"},
      {fields("keyvalue", n + "," + group("g", "true", n)), f + ".fields", "fixed and delimited"},
      {fields("keyvalue", n + ",{`name`:`g`,`key`:`N`,`repeat`:true}"), f + ".key", "the same"},
      {fields("keyvalue", n + ",{`name`:`g`,`repeat`:true,`duplicates`:`last`}"), f + ".duplicates", "group"},
  });
}

TEST_CASE("when: misuse") {
  const std::string r = "$.records[0]";
  const std::string second = r + ".fields[1].when";
  const std::string third = r + ".fields[2].when";
  const std::string linked = "{`name`:`m`,`expr`:`h.n`}";
  check_refusals({
      {after_head("{`when`:`n`}"), second, "bool"},
      {after_head("{`name`:`a`,`when`:`a = ''`}"), second, "before this one"},
      {after_head("{`name`:`a`,`expr`:`1`,`when`:`true`}"), second, "`expr`"},
      {after_head("{`is`:`A`,`when`:`true`}"), second, "give the record"},
      {fields("fixed", "{`is`:`A`},{`width`:1,`when`:`true`}"), second, "keeps its place"},
      {after_head("{`name`:`m`,`expr`:`z`},{`when`:`m = ''`},{`name`:`z`}"), third, "needs one that is not"},
      {after_head(linked + ",{`when`:`m = 1`}"), third, "not known yet"},
      {after_head(linked, ",`when`:`m = 1`"), r + ".when", "not known yet"},
      {after_head("{`when`:`n = 1`},{`name`:`z`}", ",`when`:`z = ''`"), r + ".when", "which record"},
      {after_head("{`when`:`n = 1`},{`is`:`A`}"), r + ".fields[2].is", "cannot follow"},
      {fields("delimited", n, ",`params`:[{`name`:`p`,`when`:`true`}]"), "$.params[0].when", "param"},
  });
}

}  // namespace
}  // namespace rowcall::layout_test
