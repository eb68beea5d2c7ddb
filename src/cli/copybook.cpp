#include "cli/copybook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include <rowcall/draft/copybook.hpp>
#include <rowcall/errors.hpp>

#include "draft/copybook_words.hpp"
#include "draft/description.hpp"
#include "value/text.hpp"

namespace rowcall::cli {

namespace {

RdwSpec rdw_of(const std::vector<std::string>& words) {
  RdwSpec rdw;
  for (const std::string& word : words) {
    if (word == "little_endian") {
      rdw.little_endian = true;
    } else if (word == "excludes_itself") {
      rdw.counts_itself = false;
    } else if (word == "blocks" || word == "no_blocks") {
      rdw.blocks = word == "blocks";
    } else {
      throw UsageError(fmt::format("--rdw: expected little_endian, excludes_itself, blocks or no_blocks, found {}",
                                   detail::in_quotes(word)));
    }
  }
  return rdw;
}

/// An item that is named again gains a value.
std::vector<CopybookOptions::Branch> branches_of(const std::vector<std::string>& pairs) {
  std::vector<CopybookOptions::Branch> branches;
  for (const std::string& pair : pairs) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos)
      throw UsageError(fmt::format("--record: expected ITEM=VALUE, found {}", detail::in_quotes(pair)));
    const std::string item = pair.substr(0, equals);
    const auto known = std::ranges::find(branches, item, &CopybookOptions::Branch::item);
    (known != branches.end() ? *known : branches.emplace_back(CopybookOptions::Branch{item}))
        .values.push_back(pair.substr(equals + 1));
  }
  return branches;
}

Draft make(const Input& input, const GivenOptions& given) {
  CopybookOptions options = detail::options_of(
      {given.text("--framing"), given.text("--tables"), given.text("--floats"), given.text("--byte-order")});
  options.encoding = given.text("--encoding");
  options.rdw = rdw_of(given.all("--rdw"));
  options.header_bytes = given.count("--header-bytes").value_or(0);
  options.footer_bytes = given.count("--footer-bytes").value_or(0);
  options.type_field = given.text("--type-field");
  options.records = branches_of(given.all("--record"));
  return import_copybook(detail::read_description(input.source()), options);
}

}  // namespace

DraftCommand copybook_command() {
  return {true,
          "copybook",
          "From a COBOL copybook",
          {{"--encoding", "NAME", "The data's code page, such as IBM037"},
           {"--framing", "WORD", "length (RECFM F, FB), rdw (V, VB, VBS) or lines"},
           {"--rdw", "WORD",
            "How descriptor words differ from IBM's: little_endian, excludes_itself, blocks or no_blocks", true},
           {"--header-bytes", "N", "Bytes before the first record"},
           {"--footer-bytes", "N", "Bytes after the last record"},
           {"--tables", "WORD", "Whether a DEPENDING ON table is stored full or shrunk"},
           {"--floats", "WORD", "Whether COMP-1 and COMP-2 are ibm or ieee"},
           {"--byte-order", "WORD", "Of COMP-5 and IEEE floats: big or little"},
           {"--type-field", "ITEM", "The field that tells record types apart"},
           {"--record", "ITEM=VALUE", "A REDEFINES or level 01, and a value of that field which picks it", true}},
          make};
}

}  // namespace rowcall::cli
