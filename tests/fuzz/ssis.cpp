// An SSIS package; and the input again as an expression, in a package that is sound.
#include <string>

#include <rowcall/draft/ssis.hpp>

#include "support/drafts.hpp"

namespace rowcall::fuzz {
namespace {

std::string package_with(std::string_view expression) {
  std::string xml = R"(<Executable><ConnectionManager CreationName="FLATFILE" refId="m" ObjectName="m"><ObjectData>
<ConnectionManager Format="Delimited" LocaleID="1033" CodePage="1252">
<FlatFileColumn ObjectName="T" ColumnType="Delimited" ColumnDelimiter="," DataType="129"/>
<FlatFileColumn ObjectName="N" ColumnType="Delimited" ColumnDelimiter="_x000A_" DataType="3"/>
</ConnectionManager></ObjectData></ConnectionManager><pipeline><components>
<component RetainNulls="false"><connection connectionManagerID="m"/><output id="1">
<externalMetadataColumn id="t" name="T"/><outputColumn name="T" lineageId="2" externalMetadataColumnId="t"/>
<externalMetadataColumn id="n" name="N"/><outputColumn name="N" lineageId="3" externalMetadataColumnId="n"/>
</output></component><component><input id="4"/><output id="5"><outputColumn name="X" dataType="wstr">
<property name="Expression"><![CDATA[)";
  return xml.append(expression).append(R"(]]></property></outputColumn></output></component></components>
<path startId="1" endId="4"/></pipeline></Executable>)");
}

void try_import(std::string_view xml) {
  checked_draft([&] { return import_ssis(xml); });
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> all = literals_in("tests/python/test_import_ssis_flow.py");
  all.push_back(package_with(R"(N > 1 ? T + "a" : (DT_WSTR,9)#3)"));
  return all;
}

void run(std::string_view input) {
  try_import(input);
  try_import(package_with(input));
}

}  // namespace rowcall::fuzz
