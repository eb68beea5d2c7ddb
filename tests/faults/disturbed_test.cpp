// Reads that are stopped, whose file changes, whose process forks, or that share their layout.
#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <thread>
#include <vector>

#include <rowcall/rowcall.hpp>

#include "failures.hpp"
#include "samples.hpp"

namespace rowcall::testing {
namespace {

constexpr std::size_t small_block = 100;

TEST_CASE("each callback in turn stops or throws, on one thread and several") {
  struct Thrown {};
  for (const Sample& sample : samples(25)) {
    for (const std::size_t threads : {1U, 4U}) {
      Parser parser(Layout::from_json(sample.layout), {.threads = threads, .block_bytes = small_block});
      std::size_t left = SIZE_MAX;
      bool throws = false;
      const auto count_down = [&] { return left-- != 0 ? Flow::proceed : throws ? throw Thrown{} : Flow::stop; };
      parser.on("r", [&](const Record&) { return count_down(); });
      parser.on_reject([&](const Reject&) { return count_down(); });
      REQUIRE(parser.parse(sample.data).ok);
      const Held before = Held::now();
      bool all_ended = true;
      for (std::size_t calls = SIZE_MAX - left; calls-- > 0;) {
        left = calls;
        throws = calls % 2 == 1;
        try {
          all_ended &= !parser.parse(sample.data).complete && !throws;
        } catch (const Thrown&) {
          all_ended &= throws;
        }
        all_ended &= left == SIZE_MAX;  // No call came after that one.
      }
      const bool leaked = Held::now() != before;
      CHECK(all_ended);
      CHECK_FALSE(leaked);
      CHECK(parser.parse(sample.data).ok);
    }
  }
}

TEST_CASE("a reader is finished or dropped after each batch in turn") {
  const Sample sample = samples(25)[0];
  const Layout layout = Layout::from_json(sample.layout);
  const TemporaryFile file(sample.data);
  const auto take = [&](std::size_t batches) {
    Reader reader(layout, file.path, {.threads = 4, .block_bytes = small_block});
    for (std::size_t taken = 0; taken < batches; ++taken) {
      if (reader.next() == nullptr) return std::optional<bool>{};
    }
    return std::optional{batches % 2 == 0 && reader.finish().complete};
  };
  REQUIRE_FALSE(take(SIZE_MAX));
  for (std::size_t batches = 0;; ++batches) {
    const Held before = Held::now();
    const std::optional<bool> complete = take(batches);
    const bool leaked = Held::now() != before;
    CHECK_FALSE(leaked);
    if (!complete) break;
    CHECK_FALSE(*complete);
  }
}

TEST_CASE("a file that shrinks, grows or is written anew during a read is an error") {
  const std::string data = times("R0\n", 3000);
  const Layout layout = Layout::from_json(samples(0)[1].layout);
  const std::vector<std::pair<const char*, std::function<void(const TemporaryFile&)>>> changes{
      {"shrank", [](const auto& file) { std::filesystem::resize_file(file.path, 0); }},
      {"shrank", [&](const auto& file) { std::filesystem::resize_file(file.path, data.size() - 3); }},
      {"grew", [](const auto& file) { file.write("R0\n", std::ios::app); }},
      {"was written to", [](const auto& file) { file.write("R0\n", std::ios::in); }},
  };
  for (const auto& change : changes) {
    for (const std::size_t threads : {1U, 4U}) {
      const TemporaryFile file(data);
      // So that a write shows however coarse the file system's clock is.
      std::filesystem::last_write_time(file.path, std::filesystem::last_write_time(file.path) - std::chrono::hours{1});
      Parser parser(layout, {.threads = threads, .block_bytes = small_block});
      std::size_t rows = 0;
      parser.on("r", [&](const Record&) {
        if (++rows == 100) change.second(file);
      });
      CHECK_THROWS_WITH_AS(static_cast<void>(parser.parse_file(file.path)), doctest::Contains(change.first), IoError);
    }
  }
}

/// Does `work` give true in a child process?
bool in_a_child(const std::function<bool()>& work) {
  const pid_t child = ::fork();
  if (child == 0) ::_exit(work() ? 0 : 1);
  int status = 0;
  return ::waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

TEST_CASE("after a read on several threads, a forked process reads as well") {
  const Sample sample = samples(100)[0];
  Parser parser(Layout::from_json(sample.layout), {.threads = 4, .block_bytes = small_block});
  const Report report = parser.parse(sample.data);
  REQUIRE(report.ok);
  CHECK(in_a_child([&] { return parser.parse(sample.data) == report; }));
}

TEST_CASE("a read whose threads stayed in the parent is refused in the child, and can be dropped there") {
  const Sample sample = samples(100)[1];
  std::optional<Reader> reader(std::in_place, Layout::from_json(sample.layout), Bytes{sample.data},
                               Options{.threads = 4, .block_bytes = small_block});
  REQUIRE(reader->next() != nullptr);
  CHECK(in_a_child([&] {
    try {
      reader->next();
    } catch (const UsageError&) {
      reader.reset();
    }
    return !reader;
  }));
  while (reader->next() != nullptr) {
  }
  CHECK(reader->finish().ok);
}

TEST_CASE("many threads share one layout") {
  for (const Sample& sample : samples(40)) {
    const Layout layout = Layout::from_json(sample.layout);
    std::vector<Report> reports(8);
    std::vector<std::thread> threads;
    threads.reserve(reports.size());
    for (Report& report : reports) {
      threads.emplace_back([&] {
        Parser parser(layout, {.threads = 2, .block_bytes = small_block});
        report = parser.on("r", [](const Record&) {}).parse(sample.data);
      });
    }
    for (std::thread& thread : threads) thread.join();
    const Report alone = Parser(layout).parse(sample.data);
    CHECK(alone.ok);
    CHECK(reports == std::vector(reports.size(), alone));
  }
}

}  // namespace
}  // namespace rowcall::testing
