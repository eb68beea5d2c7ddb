// Ten times the input takes at most ten times the work, counted in allocations, and the same memory.
#include <doctest/doctest.h>

#include <string>
#include <string_view>

#include <rowcall/rowcall.hpp>

#include "failures.hpp"
#include "samples.hpp"

namespace rowcall::testing {
namespace {

struct Shape {
  std::string_view layout;
  std::string_view head;
  std::string_view repeated;
  std::string_view tail;

  std::string data(std::size_t count) const { return std::string{head}.append(times(repeated, count)).append(tail); }
};

struct Cost {
  std::size_t allocations;
  std::size_t peak_bytes;
};

Cost cost_of(const Shape& shape, std::size_t count, std::size_t piece) {
  const std::string data = shape.data(count);
  Parser parser(Layout::from_json(shape.layout), {.block_bytes = 2048});
  parser.on("r", [](const Record&) {}).on_reject([](const Reject&) {});
  const Meter meter;
  for (std::size_t at = 0; at < data.size(); at += piece) parser.feed(std::string_view{data}.substr(at, piece));
  REQUIRE(parser.finish().complete);
  return {meter.allocations(), meter.peak_bytes()};
}

constexpr std::string_view pairs = R"({"format": "delimited", "records": [
  {"name": "r", "header": true, "fields": [{"name": "a", "type": "int"}, {"name": "b"}]}]})";

TEST_CASE("more records take no more memory") {
  const auto all = samples(0);
  for (const Shape& shape : {
           Shape{pairs, "a,b\n", "1,\"two\nlines\"\n", ""},
           Shape{pairs, "a,b\n", "bad,row\n", ""},
           Shape{pairs, "a,b\n", "\"\"\"x\n", ""},
           Shape{all[1].layout, "", "R22027-01-022027-01-03\n", ""},
           Shape{all[2].layout, "", "sum=1.50\nnote=a\n b\n\n", ""},
       }) {
    CAPTURE(shape.repeated);
    const Cost small = cost_of(shape, 1000, 5000);
    const Cost large = cost_of(shape, 10'000, 5000);
    CHECK(large.allocations <= 11 * small.allocations);
    CHECK(large.peak_bytes <= small.peak_bytes + small.peak_bytes / 4);
  }
}

TEST_CASE("a long line above the header is not searched again for each piece of it") {
  const Shape title{pairs, "", "title ", "\na,b\n1,2\n"};
  CHECK(cost_of(title, 50'000, 100).allocations <= 2 * cost_of(title, 5000, 100).allocations);
}

}  // namespace
}  // namespace rowcall::testing
