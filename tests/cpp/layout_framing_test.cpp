// The keys that say where a record starts and ends.
#include "layout/plan.hpp"
#include "layout_support.hpp"

namespace rowcall::layout_test {
namespace {

std::string with_keys(const std::string& format, const std::string& keys) {
  return fields(format, format == "fixed" ? "{`is`:`A`}" : "{`name`:`a`}", "," + keys);
}

const std::string tag_record = "{`name`:`r`,`fields`:[{`is`:`A`}]},";

TEST_CASE("framing: the keys are read") {
  const LayoutSpec spec = load(with_keys("keyvalue",
                                         "`continuation`:{`prefix`:[` `,`+`],`join`:`\\n`,`empty`:`.`},"
                                         "`terminator`:`;`,`set_start`:`BEGIN`,`set_end`:`END`"))
                              .spec();
  CHECK(spec.continuation->prefixes == std::vector<std::string>{" ", "+"});
  CHECK((spec.continuation->join == "\n" && spec.continuation->empty == "."));
  CHECK((spec.terminator == ";" && spec.set_start == "BEGIN" && spec.set_end == "END"));
  CHECK(load(with_keys("keyvalue", "`continuation`:{`prefix`:null}")).spec().continuation->prefixes.empty());
  CHECK(load(with_keys("keyvalue", "`set_separator`:`%%`")).spec().set_separator == "%%");
}

TEST_CASE("framing: when a file may have no line ends") {
  const auto length = [](const std::string& layout) { return load(layout).plan().unended_length; };
  CHECK(length(with_keys("fixed", "`length`:5")) == 5);
  CHECK(length(with_keys("fixed", "`length`:5,`framing`:`length`")) == 5);
  CHECK(length(file("fixed", "{`name`:`r`,`length`:4}")) == 4);
  for (const char* keys : {"`ragged`:true", "`length`:5,`framing`:`lines`", "`length`:5,`comment`:`#`",
                           "`length`:5,`terminator`:`/`", "`length`:5,`continuation`:{`prefix`:`+`}"}) {
    CHECK(!length(with_keys("fixed", keys)));
  }
  CHECK(!length(file("fixed", tag_record + "{`name`:`p`,`pattern`:`x`}", ",`length`:5")));
  CHECK(!length(file("fixed", tag_record + "{`name`:`p`,`length`:6}", ",`length`:5")));
}

TEST_CASE("framing: misuse") {
  const std::string by_length = ",`length`:5,`framing`:`length`";
  check_refusals({
      {with_keys("fixed", "`framing`:`length`"), "$.framing", "r has none"},
      {file("fixed", tag_record + "{`name`:`p`,`length`:6}", by_length), "$.framing", "p differs"},
      {file("fixed", tag_record + "{`name`:`p`,`pattern`:`x`}", by_length), "$.records[1].pattern", "needs lines"},
      {with_keys("fixed", "`comment`:`#`" + by_length), "$.comment", "about lines"},
      {with_keys("delimited", "`framing`:`lines`"), "$.framing", "only for fixed"},
      {with_keys("delimited", "`continuation`:{}"), "$.continuation", "`prefix` is missing"},
      {with_keys("delimited", "`continuation`:{`prefix`:null}"), "$.continuation.prefix", "keyvalue"},
      {with_keys("delimited", "`continuation`:{`prefix`:``}"), "$.continuation.prefix", "expected text"},
      {with_keys("delimited", "`continuation`:{`prefix`:[`8`,`88`]}"), "$.continuation.prefix", "never applies"},
      {with_keys("fixed", "`comment`:`#`,`continuation`:{`prefix`:`#+`}"), "$.continuation.prefix", "`comment`"},
      {with_keys("delimited", "`continuation`:{`prefix`:`+`,`join`:`\\n`}"), "$.continuation.join", "line break"},
      {with_keys("fixed", "`continuation`:{`prefix`:`+`,`empty`:` .`}"), "$.continuation.empty", "blanks"},
      {with_keys("fixed", "`continuation`:{`prefix`:`+`,`joint`:``}"), "$.continuation.joint", "`join`"},
      {with_keys("delimited", "`terminator`:``"), "$.terminator", "expected text"},
      {with_keys("delimited", "`terminator`:`/`,`multiline`:true"), "$.multiline", "`terminator`"},
      {file("delimited", "{`name`:`r`,`header`:true}", ",`terminator`:`/`"), "$.records[0].header", "no header"},
      {with_keys("delimited", "`set_end`:`END`"), "$.set_end", "only for keyvalue"},
      {with_keys("keyvalue", "`set_separator`:`%%`,`set_start`:`A`"), "$.set_start", "`set_separator`"},
      {with_keys("keyvalue", "`set_start`:`A`,`blank_lines`:1"), "$.blank_lines", "means nothing"},
      {with_keys("keyvalue", "`set_start`:`A=1`"), "$.set_start", "separator"},
      {with_keys("keyvalue", "`set_start`:`A`,`set_end`:`a`"), "$.set_end", "`set_start` too"},
  });
}

}  // namespace
}  // namespace rowcall::layout_test
