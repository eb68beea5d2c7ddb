// The four reading jobs, on sample files that are kept outside the project, in the folder that ROWCALL_SHARED names.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <rowcall/rowcall.hpp>

using namespace rowcall;

namespace {

using Texts = std::vector<std::string>;

const char* const shared = std::getenv("ROWCALL_SHARED");  // NOLINT(concurrency-mt-unsafe): nothing sets one.
const bool no_samples = shared == nullptr || *shared == '\0';

std::filesystem::path sample(const std::string& name) { return std::filesystem::path(shared) / "scenarios" / name; }

Parser parser_for(const std::string& job) { return Parser(Layout::from_file(sample(job + "/layout.json"))); }

template <class T>
void collect(Parser& parser, std::string_view record, std::string_view column, Texts& values) {
  parser.on(record, {column}, [&values](std::optional<T> value) { values.push_back(to_string(value.value())); });
}

std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

}  // namespace

TEST_CASE("scenario: testruns" * doctest::skip(no_samples)) {
  Parser parser = parser_for("testruns");
  Texts tests;
  Texts kpis;
  collect<DateTime>(parser, "test", "measured", tests);
  collect<DateTime>(parser, "kpi", "measured", kpis);
  const Report report =
      parser.parse_file(sample("testruns/TcRunExport_From20120425_110700_To20120425_112200_244258.txt"));
  CHECK(report.ok);
  CHECK(tests == Texts(3, "2012-04-25T11:22:00"));
  CHECK(kpis == Texts(57, "2012-04-25T11:22:00"));
  CHECK(report.records.at(1).skipped == 18);
}

TEST_CASE("scenario: orders" * doctest::skip(no_samples)) {
  for (const std::string file : {"utf8", "utf16", "windows-1252"}) {
    CAPTURE(file);
    Parser parser = parser_for("orders");
    if (file == "windows-1252") parser.set_options({.encoding = file});
    Texts orders;
    Texts rejects;
    collect<std::string>(parser, "order", "copos_id", orders);
    parser.on_reject([&](const Reject& reject) {
      rejects.push_back(std::to_string(reject.line) + " " + std::string(name_of(reject.code)));
    });
    CHECK(parser.parse_file(sample("orders/" + file + ".txt")).ok);
    CHECK(orders == Texts{"A-1001", "A-1004"});
    CHECK(rejects == Texts{"3 required", "5 length"});
  }
}

TEST_CASE("scenario: contacts" * doctest::skip(no_samples)) {
  const std::string name = "Test_File_20131108.txt";
  Parser parser = parser_for("contacts");
  Texts ids;
  collect<std::int64_t>(parser, "contact", "ID", ids);
  CHECK(parser.parse_file(sample("contacts/" + name)).ok);
  CHECK(ids == Texts{"1", "2"});

  const auto faults_of = [&](const std::string& file_name, const std::string& bytes) {
    parser.set_options({.name = file_name});
    const Report report = parser.parse(bytes);
    CHECK_FALSE(report.ok);
    Texts codes;
    for (const Problem& problem : report.problems) codes.emplace_back(name_of(problem.code));
    std::sort(codes.begin(), codes.end());
    return codes;
  };
  std::ostringstream file;
  file << std::ifstream(sample("contacts/" + name)).rdbuf();
  const std::string good = file.str();
  const std::string miscounted = replaced(good, "RowCnt 5", "RowCnt 6");
  CHECK(faults_of("other.txt", good) == Texts{"file_name"});
  CHECK(faults_of(name, replaced(good, "Phone", "Fax")) == Texts{"header"});
  CHECK(faults_of(name, miscounted) == Texts{"total"});
  CHECK(faults_of(name, good.substr(0, good.find("RowCnt"))) == Texts{"structure"});
  CHECK(faults_of(name, replaced(miscounted, "Phone", "Fax")) == Texts{"header", "total"});
}

TEST_CASE("scenario: split" * doctest::skip(no_samples)) {
  Parser parser = parser_for("split");
  Texts batches;
  Texts balances;
  collect<std::int64_t>(parser, "batch", "number", batches);
  collect<Decimal>(parser, "account", "balance", balances);
  CHECK(parser.parse_file(sample("split/ledger.txt")).ok);
  CHECK(batches == Texts{"1", "2"});
  CHECK(balances == Texts{"12.50", "-0.99", "1000.00"});
}
