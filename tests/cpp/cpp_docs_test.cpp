// Runs the code in docs/cpp.md, and fails if that page has code which is not here.
#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <rowcall/rowcall.hpp>
#include <rowcall/split.hpp>

namespace {

namespace fs = std::filesystem;

std::string source_file(const char* path) {
  std::ostringstream text;
  text << std::ifstream(fs::path(ROWCALL_SOURCE_DIR) / path).rdbuf();
  return text.str();
}

std::vector<std::string> blocks_of(const std::string& language) {
  const std::string page = source_file("docs/cpp.md");
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at)) {
    at += fence.size();
    blocks.push_back(page.substr(at, page.find("```", at) - at));
  }
  return blocks;
}

std::string without_spaces(std::string text) {
  std::erase_if(text, [](char byte) { return byte == ' ' || byte == '\n'; });
  return text;
}

/// Works in a folder that holds the page's two files.
struct Page {
  fs::path before = fs::current_path();
  fs::path folder = fs::temp_directory_path() / ("rowcall-docs-" + std::to_string(::getpid()));
  std::ostringstream out;

  Page() {
    fs::create_directory(folder);
    fs::current_path(folder);
    std::ofstream("payments.json") << blocks_of("json").at(0);
    std::ofstream("pay.txt") << blocks_of("text").at(0);
  }
  ~Page() {
    fs::current_path(before);
    fs::remove_all(folder);
  }
};

struct PageWithParser : Page {
  rowcall::Layout layout = rowcall::Layout::from_file("payments.json");
  rowcall::Parser parser{layout};
};

}  // namespace

TEST_CASE("docs/cpp.md: all of its code is in this file") {
  const std::string tested = without_spaces(source_file("tests/cpp/cpp_docs_test.cpp"));
  REQUIRE_FALSE(blocks_of("cpp").empty());
  for (const std::string& block : blocks_of("cpp")) {
    CHECK_MESSAGE(tested.find(without_spaces(block)) != std::string::npos, block);
  }
}

TEST_CASE_FIXTURE(Page, "docs/cpp.md: by parameters") {
  const auto layout = rowcall::Layout::from_file("payments.json");
  rowcall::Parser parser{layout};
  parser.on("entry", {"payee", "amount"}, [&](std::string_view payee, std::optional<rowcall::Decimal> amount) {
    out << payee << ": " << (amount ? rowcall::to_string(*amount) : "nothing") << '\n';
  });
  parser.on_reject([&](const rowcall::Reject& reject) { out << "line " << reject.line << " is rejected\n"; });
  const rowcall::Report report = parser.parse_file("pay.txt");
  out << (report.ok ? "ok" : "not ok") << '\n';

  CHECK(out.str() == blocks_of("text").at(1));
}

TEST_CASE_FIXTURE(PageWithParser, "docs/cpp.md: by struct and by record") {
  struct Entry {
    std::string payee;
    std::optional<rowcall::Decimal> amount;
  };
  std::vector<Entry> entries;
  const std::tuple members{rowcall::Member{"payee", &Entry::payee}, rowcall::Member{"amount", &Entry::amount}};
  parser.on("entry", members, [&](const Entry& entry) { entries.push_back(entry); });

  const auto company = layout.field<std::string_view>("batch", "company");
  parser.on("batch", [&](const rowcall::Record& batch) { out << batch[company].value_or("?") << '\n'; });

  CHECK(parser.parse_file("pay.txt").ok);
  CHECK(out.str() == "Northwind\n");
  REQUIRE(entries.size() == 2);
  CHECK(entries[0].payee == "Mara Okoye");
  CHECK(entries[0].amount == rowcall::Decimal{12550, 2});
  CHECK_FALSE(entries[1].amount);
}

TEST_CASE_FIXTURE(PageWithParser, "docs/cpp.md: by columns") {
  const auto amount = layout.field<rowcall::Decimal>("entry", "amount");
  std::size_t unpaid = 0;
  parser.on_columns("entry", [&](const rowcall::Columns& entries) {
    const rowcall::Column& amounts = entries[amount];
    for (std::size_t row = 0; row < entries.size(); ++row) {
      if (amounts.is_null(row)) ++unpaid;
    }
  });

  CHECK(parser.parse_file("pay.txt").ok);
  CHECK(unpaid == 1);
}

TEST_CASE_FIXTURE(PageWithParser, "docs/cpp.md: feeding") {
  parser.set_options({.threads = 2, .name = "pay.txt"});
  for (const std::string_view piece : {"BNorthwind\nEMara O", "koye  00012550\n"}) parser.feed(piece);
  const rowcall::Report report = parser.finish();

  CHECK(report.ok);
  CHECK(report.name == "pay.txt");
  CHECK(report.records.at(1).kept == 1);
}

TEST_CASE_FIXTURE(PageWithParser, "docs/cpp.md: ranges") {
  const rowcall::Split parts = rowcall::split(layout, "pay.txt", 20);
  std::vector<std::string> receipts;
  for (const rowcall::Range& range : parts.ranges) {
    parser.set_options({.range = range});
    receipts.push_back(parser.parse_file("pay.txt").receipt);
  }
  const rowcall::Report report = rowcall::join_reports(receipts);  // Equals parts.report.

  CHECK(receipts.size() > 1);
  CHECK(report.ok);
  CHECK(report == parts.report);
}

TEST_CASE_FIXTURE(PageWithParser, "docs/cpp.md: stopping") {
  parser.on("entry", {"payee"},
            [](std::string_view payee) { return payee == "Li Wen" ? rowcall::Flow::stop : rowcall::Flow::proceed; });

  CHECK_FALSE(parser.parse_file("pay.txt").complete);
}
