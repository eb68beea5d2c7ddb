#include "layout_support.hpp"

namespace rowcall::layout_test {
namespace {

const std::string first_field = "$.records[0].fields[0]";
const std::string second_field = "$.records[0].fields[1]";

/// Refused at `key` of the only field.
Refusal field(const std::string& format, const std::string& keys, const std::string& key, const std::string& says) {
  return {fields(format, "{" + keys + "}"), key.empty() ? first_field : first_field + "." + key, says};
}

Refusal top(const std::string& format, const std::string& keys, const std::string& path, const std::string& says) {
  return {fields(format, format == "fixed" ? "{`is`:`A`}" : "{`name`:`a`}", "," + keys), "$." + path, says};
}

/// A record with a tag of its own name, and an int `n`.
std::string tagged(const std::string& name, const std::string& more = "", const std::string& more_fields = "") {
  return "{`name`:`" + name + "`,`fields`:[{`is`:`" + name + "`},{`name`:`n`,`type`:`int`}" + more_fields + "]" + more +
         "}";
}

std::string delimited(const std::string& records, const std::string& more = "") {
  return file("delimited", records, more);
}

Refusal trailer_check(const std::string& rule, const std::string& says) {
  return {delimited(tagged("t", ",`parent`:`h`,`checks`:[`" + rule + "`]") + "," + tagged("h") + "," +
                    tagged("d", ",`parent`:`h`", ",{`name`:`memo`}") + "," + tagged("x")),
          "$.records[0].checks[0]", says};
}

TEST_CASE("layout: a key that would do nothing") {
  check_refusals({
      field("keyvalue", "`name`:`a`,`width`:3", "width", "only for fixed and delimited"),
      field("delimited", "`name`:`a`,`width`:3", "width", "`rest`"),
      field("delimited", "`name`:`a`,`start`:3", "start", "only for fixed"),
      field("delimited", "`name`:`a`,`column`:`A`", "column", "`header`"),
      field("delimited", "`name`:`a`,`key`:`A`", "key", "only for keyvalue"),
      field("delimited", "`name`:`a`,`type`:`int`,`scale`:2", "scale", "decimal"),
      field("delimited", "`name`:`a`,`type`:`int`,`implied`:false", "implied", "decimal"),
      field("delimited", "`name`:`a`,`format`:`%Y`", "format", "date"),
      field("delimited", "`name`:`a`,`sign`:`none`", "sign", "int"),
      field("delimited", "`name`:`a`,`type`:`date`,`utc`:true", "utc", "datetime"),
      field("delimited", "`name`:`a`,`type`:`date`,`century_start`:1950", "century_start", "%y"),
      field("delimited", "`name`:`a`,`on_error`:`null`", "on_error", "always readable"),
      field("delimited", "`name`:`a`,`expr`:`1`,`trim`:`both`", "trim", "`expr`"),
      field("delimited", "`required`:true", "required", "`name`"),
      field("delimited", "`type`:`int`", "type", "filler"),
      top("fixed", "`delimiter`:`,`", "delimiter", "only for delimited"),
      top("fixed", "`separator`:`=`", "separator", "only for keyvalue"),
      top("delimited", "`length`:3", "length", "only for fixed"),
      top("keyvalue", "`ragged`:true", "ragged", "only for fixed and delimited"),
      top("delimited", "`quote`:null,`multiline`:true", "multiline", "null"),
      top("delimited", "`params`:[{`name`:`p`,`required`:true}]", "params[0].required", "param"),
      {delimited(tagged("a", ",`ignore`:true,`where`:`n > 0`")), "$.records[0].where", "ignored"},
      {file("fixed", "{`name`:`a`,`pattern`:`x`,`length`:1}"), "$.records[0].length", "`pattern`"},
  });
}

TEST_CASE("layout: a spec built in C++ is checked as its JSON would be") {
  LayoutSpec spec{.records = {{.name = "r", .fields = {{.name = "a", .type = Type::integer}}}}};
  CHECK(Layout{spec}.tables()[0].columns == std::vector<ColumnSchema>{{"a", {Type::integer}, true}});
  spec.records[0].fields[0].scale = 2;
  CHECK_THROWS_WITH(Layout{spec}, R"($.records[0].fields[0].scale: "scale" needs "type": "decimal")");
  spec.separator = ":";
  CHECK_THROWS_WITH(Layout{spec}, R"($.separator: "separator" is only for keyvalue files)");
}

TEST_CASE("layout: the keys of the file") {
  check_refusals({
      {file("fixed", ""), "$.records", "from 1 to 1000"},
      top("delimited", "`delimiter`:``", "delimiter", "no line end"),
      top("delimited", "`delimiter`:`\\n`", "delimiter", "no line end"),
      top("delimited", "`delimiter`:`'|`,`quote`:`'`", "delimiter", "`quote`"),
      top("delimited", "`quote`:`|`", "quote", "state `delimiter`"),
      top("delimited", "`quote`:` `", "quote", "visible"),
      top("delimited", "`quote`:`'`,`escape`:`'`", "escape", "doubled"),
      top("delimited", "`delimiter`:`#`,`comment`:`#`", "comment", "delimiter"),
      top("keyvalue", "`blank_lines`:0", "blank_lines", "found 0"),
      top("fixed", "`encoding`:`no-such-thing`", "encoding", "no-such-thing"),
      top("fixed", "`max_record_bytes`:268435457", "max_record_bytes", "268435456"),
      top("fixed", "`max_rejects`:`100.1%`", "max_rejects", "100%"),
      top("fixed", "`decimal_mark`:`,`,`thousands_mark`:`,`", "thousands_mark", "both"),
      top("fixed", "`thousands_mark`:`1`", "thousands_mark", "one mark"),
      top("fixed", "`structure`:`r q`", "structure", "q"),
      top("fixed", "`file_name`:`{name}.txt`", "file_name", "whole name"),
      top("fixed", "`params`:[{`name`:`p`},{`name`:`p`}]", "params[1].name", "twice"),
  });
}

TEST_CASE("layout: names") {
  check_refusals({
      {fields("delimited", "{`name`:`a`},{`name`:`a`}"), second_field + ".name", "twice"},
      {fields("delimited", "{`name`:`a`},{`name`:`A`}"), second_field + ".name", "letter case"},
      {fields("keyvalue", "{`name`:`a`},{`name`:`b`,`key`:`A`}"), second_field + ".key", "letter case"},
      field("delimited", "`name`:`_Line`", "name", "reserved"),
      field("delimited", "`name`:`a\\u0000`", "name", "control"),
      field("keyvalue", "`name`:`a`,`key`:`x=y`", "key", "separator"),
      field("keyvalue", "`is`:`A`", "", "`key`"),
      {delimited(tagged("file")), "$.records[0].name", "reserved"},
      {delimited(tagged("")), "$.records[0].name", "needed"},
      {delimited(tagged("a") + "," + tagged("A")), "$.records[1].name", "letter case"},
  });
}

TEST_CASE("layout: fields") {
  check_refusals({
      field("fixed", "`name`:`a`", "", "`width` is missing"),
      field("fixed", "`is`:1,`type`:`int`", "", "`width` is missing"),
      field("fixed", "`width`:0", "width", "found 0"),
      field("fixed", "`start`:0,`width`:1", "start", "found 0"),
      field("fixed", "`is`:[`A`,`BC`]", "is", "differ in length"),
      field("fixed", "`is`:`AB`,`width`:1", "is", "wider"),
      field("fixed", "`is`:` `", "is", "blank"),
      {fields("fixed", "{`width`:`rest`},{`width`:1}"), second_field, "`rest`"},
      {fields("fixed", "{`width`:2},{`width`:2}", ",`length`:3"), second_field, "position 4"},
      field("delimited", "`name`:`a`,`type`:`decimal`", "", "`scale`"),
      field("delimited", "`name`:`a`,`type`:`decimal`,`scale`:39", "scale", "38"),
      field("delimited", "`name`:`a`,`type`:`int`,`default`:`x`", "default", "`x`"),
      field("delimited", "`name`:`a`,`type`:`float`,`decimal_mark`:`,`,`default`:1.500", "default", "marks"),
      field("delimited", "`name`:`a`,`type`:`date`,`format`:`%y%m%d`", "format", "century_start"),
      field("delimited", "`name`:`a`,`type`:`date`,`format`:`%H:%M`", "format", "reads a time"),
      field("delimited", "`name`:`a`,`type`:`date`,`format`:`%Q`", "format", "unknown directive"),
  });
}

TEST_CASE("layout: records") {
  const std::string set = "{`name`:`s`,`fields`:[{`name`:`a`}]},";
  const std::string pairs = "`other_keys`:true,`parent`:`s`}";
  check_refusals({
      {delimited("{`name`:`a`}"), "$.records[0]", "reads nothing"},
      {delimited("{`name`:`a`,`pattern`:`x`,`fields`:[{`name`:`b`}]}"), first_field, "only `expr`"},
      {delimited("{`name`:`a`,`header`:true},{`name`:`b`,`header`:true}"), "$.records[1].header", "only one"},
      {delimited("{`name`:`a`,`at`:`last`,`fields`:[{`name`:`b`}]}"), "$.records[0].at", "cut file"},
      {delimited(tagged("item", ",`parent`:`itme`")), "$.records[0].parent", "did you mean `item`?"},
      {delimited(tagged("a", ",`parent`:`b`") + "," + tagged("b", ",`parent`:`a`")), "$.records[0].parent",
       "a -> b -> a"},
      {file("keyvalue", set + "{`name`:`p`,`other_keys`:true}"), "$.records[1].parent", "exactly one"},
      {file("keyvalue", set + "{`name`:`p`," + pairs + ",{`name`:`q`," + pairs), "$.records[2].parent", "already"},
      {file("keyvalue", set + "{`name`:`p`,`fields`:[{`name`:`k`}]," + pairs), "$.records[1].fields[0]", "`expr`"},
  });
}

TEST_CASE("layout: a record that an earlier one hides") {
  const auto two = [](const std::string& format, const std::string& first, const std::string& second) {
    return file(format, "{`name`:`a`," + first + "},{`name`:`b`," + second + "}");
  };
  const auto hidden = [&](const std::string& format, const std::string& first, const std::string& second) {
    return Refusal{two(format, first, second), "$.records[1]", "no line can be `b`, because `a`"};
  };
  const auto tag = [](const std::string& keys) { return "`fields`:[{`is`:" + keys + "}]"; };
  const std::string test = "`ignore`:true,`when`:`substr(line, 2, 1) in ('B', 'C')`";
  check_refusals({
      hidden("fixed", tag("`AB`"), tag("`ABC`")),
      hidden("fixed", tag("[`A`,`B`]"), tag("`B`")),
      hidden("fixed", test, tag("`AB`")),
      hidden("fixed", tag("1,`type`:`int`,`width`:2"), tag("`01`,`type`:`int`,`width`:2")),
      hidden("delimited", tag("`A`"), tag("`A`") + ",`at`:`first`"),
      hidden("keyvalue", tag("`A`,`key`:`k`"), tag("`A`,`key`:`K`")),
      hidden("delimited", "`pattern`:`End  {n:int}`", "`pattern`:`END {rows:int}`"),
      hidden("delimited", "`ignore`:true", "`header`:true"),
  });
  for (const std::string& layout : {
           two("fixed", tag("`ABC`"), tag("`AB`")),
           two("fixed", tag("`B`"), tag("[`A`,`B`]")),
           two("fixed", tag("`A`,`width`:2"), tag("`AB`")),
           two("fixed", tag("`A`") + ",`at`:`first`", tag("`A`")),
           two("fixed", tag("`A`") + ",`when`:`length(line) = 1`", tag("`A`")),
           two("delimited", tag("`AB`"), tag("`ABC`")),
           two("delimited", "`ignore`:true", tag("`A`")),
           two("delimited", "`pattern`:`End {n:int}`", "`pattern`:`End {n}`"),
       }) {
    INFO(layout);
    CHECK_NOTHROW(load(layout));
  }
}

TEST_CASE("layout: what expressions may read") {
  const auto expr = [](const std::string& format, const std::string& text, const std::string& says) {
    return Refusal{fields(format, "{`name`:`a`,`expr`:`" + text + "`},{`name`:`price`}"), first_field + ".expr", says};
  };
  const auto when = [](const std::string& text, const std::string& says) {
    return Refusal{delimited(tagged("a", ",`when`:`" + text + "`", ",{`name`:`m`,`expr`:`n`}") + "," + tagged("b")),
                   "$.records[0].when", says};
  };
  check_refusals({
      expr("delimited", "pricee", "did you mean `price`?"),
      expr("delimited", "q.price", "no record `q`"),
      expr("delimited", "param.p", "`params` has no `p`"),
      expr("delimited", "file.day", "no capture `day`"),
      expr("delimited", "a", "r.a -> r.a"),
      expr("delimited", "count(r)", "only in a check"),
      expr("delimited", "field(0)", "constant"),
      expr("keyvalue", "field(1)", "only for a delimited"),
      expr("keyvalue", "value", "`other_keys`"),
      when("n", "gives int"),
      {delimited(tagged("a", ",`where`:`n + 1`")), "$.records[0].where", "gives int"},
      {delimited(tagged("a"), ",`checks`:[`n = count(a)`]"), "$.checks[0]", "write RECORD.n"},
  });
}

TEST_CASE("layout: totals") {
  check_refusals({
      trailer_check("count(d)", "gives int"),
      trailer_check("n = count(x)", "x is not in it"),
      trailer_check("n = count(d.n)", "record's name"),
      trailer_check("n = count(*) filter (where n > 0)", "no filter"),
      trailer_check("n = sum(d.memo)", "d.memo is text"),
      trailer_check("n = sum(1)", "whose rows"),
      trailer_check("n = sum(d.n * n)", "names both"),
      trailer_check("n = sum(count(d))", "inside a total"),
      trailer_check("n = count(d) filter (where n > 0)", "n is a field of t"),
      trailer_check("n = count(d) filter (where memo = '')", "did you mean d.memo?"),
  });
}

}  // namespace
}  // namespace rowcall::layout_test
