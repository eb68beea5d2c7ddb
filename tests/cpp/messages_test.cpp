#include "output/messages.hpp"

#include <doctest/doctest.h>

#include "output/report_json.hpp"

using namespace rowcall;
using namespace rowcall::detail;

namespace {

Problem problem_at(std::uint64_t line, std::uint64_t column, Excerpt excerpt) {
  return {Level::error, Code::value, line, column, "entry", "amount", "bad", std::move(excerpt)};
}

Problem fault(Code code, Level level = Level::error) { return {level, code, 0, 0, "", "", "why", {}}; }

Report failed_report() {
  Report report;
  report.complete = true;
  report.name = "a\"\xFF.txt";
  report.bytes = 90;
  report.rejected = 3;
  report.records = {{"entry", 9, 4, 3, 2}, {"end", 1, 1, 0, 0}};
  report.lines = {1, 2, 3, 4, 5, 6, 7};
  report.problems = {problem_at(2, 3, {}), fault(Code::total), fault(Code::total), fault(Code::cut, Level::warn)};
  report.problem_counts[static_cast<std::size_t>(Code::value)] = 3;
  report.problem_counts[static_cast<std::size_t>(Code::total)] = 2;
  return report;
}

}  // namespace

TEST_CASE("messages: carets stand under the place") {
  CHECK(render(problem_at(41, 5, {"EAna", "12A", " x"}), "pay.txt") ==
        "pay.txt:41:5: error: entry.amount: bad\n"
        "   41 | EAna12A x\n"
        "      |     ^^^");
  CHECK(render(problem_at(1234567, 3, {"ab", "", ""}), "f").ends_with("\n1234567 | ab\n        |   ^"));
  CHECK(render(problem_at(1, 0, {"", "", "whole"}), "f") == "f:1: error: entry.amount: bad\n    1 | whole");
}

TEST_CASE("messages: carets allow for escapes and for the width of characters") {
  CHECK(render(problem_at(1, 6, {"\u00E9\t\u6F22e\u0301", "\x1B\xFF", ""}), "f")
            .ends_with("\n    1 | \u00E9\\t\u6F22e\u0301\\x1B\\xFF\n      |       ^^^^^^^^"));
}

TEST_CASE("messages: a long line is cut around the place, to fit the screen") {
  const std::string a(200, 'a');
  const std::string z(200, 'z');
  const auto drawn = [](Excerpt excerpt) {
    const std::string text = render(problem_at(1, 900, std::move(excerpt)), "f", {.columns = 40});
    return text.substr(text.find('\n') + 1);
  };
  CHECK(drawn({a, "X", z}) == "    1 | ...aaaaaaaaaaaaaaaaaXzzzzzzz...\n      |                     ^");
  CHECK(drawn({"a", "X", z}) == "    1 | aXzzzzzzzzzzzzzzzzzzzzzzzzzz...\n      |  ^");
  CHECK(drawn({a, z, "b"}) == "    1 | ...aaaaaaazzzzzzzzzzzzzzzzzz...\n      |           ^^^^^^^^^^^^^^^^^^^^^");
  CHECK(visible_end("abcde\u0301\x1B", 7) == R"(...\x1B)");
  CHECK(screen_width("\u0E01\u0E34\u304B\u3099\u2705") == 5);
}

TEST_CASE("messages: many faults of one kind are summed up, and hide no other kind") {
  Report report;
  for (std::uint64_t line = 1; line <= 100; ++line) {
    report.problems.push_back(problem_at(line, 0, {}));
    report.problems.back().message = (line == 90 ? "odd " : "bad ") + std::to_string(line);
  }
  report.problem_counts[static_cast<std::size_t>(Code::value)] = 1000;
  CHECK(render_problems(report, "f")
            .ends_with("f:5: error: entry.amount: bad 5\nf:90: error: entry.amount: odd 90\n"
                       "f: note: 994 more with the code value, first in entry.amount, at lines 6, 7, 8, 9, 10, ...\n"));
}

TEST_CASE("messages: parts that are not known are left out") {
  CHECK(render(fault(Code::cut, Level::warn), "f") == "f: warning: why");
  CHECK(render(fault(Code::total), "") == "error: why");
  CHECK(render(problem_at(7, 0, {}), "") == "line 7: error: entry.amount: bad");
}

TEST_CASE("messages: nothing that steers a terminal gets through") {
  CHECK(visible("a\x1B[2J\r\n\x7F\xC2\x9B\xC3") == R"(a\x1B[2J\r\n\x7F\u009B\xC3)");
  CHECK(visible(std::string{'\xE2', '\x80', '\xAE', '\0'}) == R"(\u202E\x00)");
  CHECK(render({Level::error, Code::value, 1, 0, "\a", "\b", "\f", {}}, "\v") == R"(\x0B:1: error: \x07.\x08: \x0C)");
}

TEST_CASE("messages: the verdict names each fault once, and unlisted problems are counted") {
  Report report = failed_report();
  CHECK(verdict(report, "f") == "f: not ok (total): 5 kept, 3 rejected, 2 skipped");
  CHECK(render_problems(report, "f").ends_with("f: warning: why\nf: note: 2 more with the code value\n"));
  report = Report{};
  CHECK(verdict(report, "") == "not ok (not read to its end): 0 kept");
  report.ok = report.complete = true;
  CHECK(verdict(report, "f") == "f: ok: 0 kept");
}

TEST_CASE("messages: the report as JSON") {
  Report report = failed_report();
  report.problems.resize(2);
  CHECK(to_json(report) ==
        R"({"ok":false,"complete":true,"name":"a\"\\xFF.txt","header":null,"bytes":90,"rejected":3,"records":{)"
        R"("entry":{"read":9,"kept":4,"rejected":3,"skipped":2},"end":{"read":1,"kept":1,"rejected":0,"skipped":0}},)"
        R"("lines":{"blank":1,"comment":2,"header":3,"title":4,"unknown":5,"unclaimed_key":6,"between_sets":7},)"
        R"("problems":[)"
        R"({"level":"error","code":"value","line":2,"column":3,"record":"entry","field":"amount","message":"bad"},)"
        R"({"level":"error","code":"total","line":null,"column":null,"record":null,"field":null,"message":"why"}],)"
        R"("problem_counts":{"value":3,"total":2}})");
}
