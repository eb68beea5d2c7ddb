#include <doctest/doctest.h>

#include <algorithm>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include <rowcall/rowcall.hpp>

using namespace rowcall;

namespace {

using Lines = std::vector<std::string>;

const Layout& shop() {
  static const Layout layout = Layout::from_json(R"json({"format": "delimited", "max_rejects": "unlimited", "records": [
    {"name": "order", "fields": [{"is": "O"}, {"name": "id", "type": "int", "required": true}, {"name": "note"}]},
    {"name": "item", "parent": "order", "fields": [{"is": "I"}, {"name": "price", "type": "decimal", "scale": 2}]},
    {"name": "end", "fields": [{"is": "E"}, {"name": "items", "type": "int"}], "checks": ["items = count(item)"]}]})json");
  return layout;
}

constexpr std::string_view sales = "O,1,\"caf\xC3\xA9,\nbar\"\r\nI,1.50\nI,\nI,x\nO,2,\nI,-3\n?\nE,4";
const Lines sales_calls{"order 1 caf\xC3\xA9,\nbar",
                        "item 1.50",
                        "item null",
                        "reject 5",
                        "order 2 null",
                        "item -3.00",
                        "reject 8",
                        "end 4"};

Layout any_header() {
  return Layout::from_json(R"({"format": "delimited", "records": [{"name": "row", "header": true}]})");
}

struct Item {
  std::optional<Decimal> price;
};

struct Thrown {};

/// A parser with a callback of each kind that keeps file order. Each call is logged.
struct Logger {
  Parser parser;
  Lines calls;
  std::size_t stop_at = 0;
  std::size_t throw_at = 0;
  std::thread::id thread = std::this_thread::get_id();

  explicit Logger(Options options = {}) : parser(shop(), std::move(options)) {
    parser.on("order", {"id", "note"}, [this](std::int64_t id, const std::optional<std::string>& note) {
      return log("order " + std::to_string(id) + " " + note.value_or("null"));
    });
    parser.on("item", std::tuple{Member{"price", &Item::price}},
              [this](const Item& item) { return log("item " + (item.price ? to_string(*item.price) : "null")); });
    parser.on("end", [this, items = shop().field<std::int64_t>("end", "items")](const Record& end) {
      return log("end " + std::to_string(end[items].value()));
    });
    parser.on_reject([this](const Reject& reject) { return log("reject " + std::to_string(reject.line)); });
  }

  Flow log(const std::string& call) {
    calls.push_back(std::this_thread::get_id() == thread ? call : "on another thread");
    if (calls.size() == throw_at) throw Thrown{};
    return calls.size() == stop_at ? Flow::stop : Flow::proceed;
  }

  void check_reads_again() {
    calls.clear();
    stop_at = throw_at = 0;
    CHECK(parser.parse(sales).ok);
    CHECK(calls == sales_calls);
  }
};

const std::vector<Options> ways{{}, {.block_bytes = 1}, {.threads = 3, .block_bytes = 7}};

Lines first_calls(std::size_t count) {
  Lines calls = sales_calls;
  calls.resize(count);
  return calls;
}

template <class Action>
std::string misuse(Action action) {
  try {
    action();
  } catch (const UsageError& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace

TEST_CASE("parser: calls come in file order on the caller's thread, file after file") {
  for (const Options& options : ways) {
    Logger logger(options);
    logger.check_reads_again();
    logger.check_reads_again();
  }
}

TEST_CASE("parser: many blocks on many threads keep their order") {
  std::string file;
  Lines expected;
  for (int order = 0; order < 20'000; ++order) {
    file += "O," + std::to_string(order) + ",n\n";
    expected.push_back("order " + std::to_string(order) + " n");
    for (int item = 0; item < order % 3; ++item) {
      file += "I," + std::to_string(order) + "\n";
      expected.push_back("item " + std::to_string(order) + ".00");
    }
  }
  Logger logger({.threads = 4, .block_bytes = 4096});
  CHECK(logger.parser.parse(file + "E,19999\n").ok);
  expected.emplace_back("end 19999");
  CHECK((logger.calls == expected));
}

TEST_CASE("parser: a lone callback gets its own records and no others") {
  for (const Options& options : ways) {
    std::vector<std::int64_t> seen;
    const auto see_order = [&](std::int64_t id) { seen.push_back(id); };
    const auto see_reject = [&](const Reject& reject) { seen.push_back(static_cast<std::int64_t>(reject.line)); };
    const Report report = Parser(shop(), options).on("order", {"id"}, see_order).parse(sales);
    CHECK(Parser(shop(), options).on_reject(see_reject).parse(sales) == report);
    CHECK(Parser(shop(), options).parse(sales) == report);
    CHECK(seen == std::vector<std::int64_t>{1, 2, 5, 8});
  }
}

TEST_CASE("parser: every type reaches a callback that cannot be copied") {
  Parser parser(Layout::from_json(R"({"format": "delimited", "records": [{"name": "row", "fields": [
    {"name": "f", "type": "float"}, {"name": "b", "type": "bool", "required": true}, {"name": "d", "type": "date"},
    {"name": "t", "type": "time"}, {"name": "m", "type": "datetime"}]}]})"));
  std::string seen;
  parser.on("row", {"m", "t", "d", "b", "f"},
            [&, gap = std::make_unique<char>(' ')](std::optional<DateTime> m, std::optional<Time> t,
                                                   std::optional<Date> d, bool b, std::optional<double> f) {
              for (const Value& value : {Value(*m), Value(*t), Value(*d), Value(b), Value(*f)}) {
                seen += to_string(value) + *gap;
              }
            });
  CHECK(parser.parse("0.25,yes,2024-02-29,23:59:58,2001-02-03 04:05:06\n").ok);
  CHECK(seen == "2001-02-03T04:05:06 23:59:58 2024-02-29 true 0.25 ");
}

TEST_CASE("parser: whole columns, beside callbacks for single records") {
  for (const Options& options : ways) {
    const auto price = shop().field<Decimal>("item", "price");
    Lines prices;
    Lines others;
    Parser parser(shop(), options);
    parser.on_columns("item", [&](const Columns& items) {
      CHECK(items.size() > 0);
      CHECK(&items["price"] == &items[price]);
      for (std::size_t row = 0; row < items.size(); ++row) {
        prices.push_back(items[price].is_null(row) ? "null" : to_string(items[price].get<Decimal>(row)));
      }
    });
    parser.on("order", {}, [&] { others.emplace_back("order"); });
    parser.on_reject([&](const auto&) { others.emplace_back("reject"); });
    CHECK(parser.parse(sales).ok);
    CHECK(prices == Lines{"1.50", "null", "-3.00"});
    CHECK(others == Lines{"order", "reject", "order", "reject"});
    CHECK_FALSE(Parser(shop(), options).on_columns("end", [](const Columns&) { return Flow::stop; }).parse(sales).ok);
  }
}

TEST_CASE("parser: feeding gives the same, wherever the input is cut") {
  const Report whole = Logger().parser.parse(sales);
  for (const Options& options : ways) {
    Logger logger(options);
    const auto feed_and_spoil = [&](std::string_view bytes) {
      std::string piece(bytes);
      CHECK(logger.parser.feed(piece) == Flow::proceed);
      std::fill(piece.begin(), piece.end(), '#');
    };
    for (std::size_t cut = 0; cut <= sales.size(); ++cut) {
      CAPTURE(cut);
      feed_and_spoil(sales.substr(0, cut));
      feed_and_spoil(sales.substr(cut));
      CHECK(logger.parser.finish() == whole);
      CHECK(std::exchange(logger.calls, {}) == sales_calls);
    }
    for (const char& byte : sales) feed_and_spoil({&byte, 1});
    CHECK(logger.parser.finish() == whole);
    CHECK(logger.calls == sales_calls);
  }
}

TEST_CASE("parser: feed delivers what is complete before it returns") {
  Logger logger;
  logger.parser.feed("O,1,a\nI,2");
  CHECK(logger.calls == Lines{"order 1 a"});
  logger.parser.feed("5\n");
  CHECK(logger.calls == Lines{"order 1 a", "item 25.00"});
}

TEST_CASE("parser: finish without feed reads an empty file") {
  Parser parser(shop());
  CHECK(parser.finish() == parser.parse(""));
}

TEST_CASE("parser: a stop or an exception at each call in turn, the last one too") {
  for (const Options& options : ways) {
    for (std::size_t call = 1; call <= sales_calls.size(); ++call) {
      CAPTURE(call);
      Logger logger(options);
      logger.stop_at = call;
      const Report report = logger.parser.parse(sales);
      CHECK_FALSE((report.ok || report.complete));
      CHECK(logger.calls == first_calls(call));
      logger.check_reads_again();

      logger.calls.clear();
      logger.throw_at = call;
      CHECK_THROWS_AS(static_cast<void>(logger.parser.parse(sales)), Thrown);
      CHECK(logger.calls == first_calls(call));
      logger.check_reads_again();
    }
  }
}

TEST_CASE("parser: after a stop or an exception, the rest of a fed file is ignored") {
  const std::string file = std::string(sales) + "\n";
  for (const Options& options : ways) {
    for (std::size_t call = 1; call <= sales_calls.size(); ++call) {
      for (const bool throws : {false, true}) {
        Logger logger(options);
        (throws ? logger.throw_at : logger.stop_at) = call;
        if (throws) CHECK_THROWS_AS(logger.parser.feed(file), Thrown);
        if (!throws) CHECK(logger.parser.feed(file) == Flow::stop);
        CHECK(logger.parser.feed(file) == Flow::stop);
        const Report report = logger.parser.finish();
        CHECK_FALSE((report.ok || report.complete));
        CHECK(logger.calls == first_calls(call));
        logger.check_reads_again();
      }
    }
  }
}

TEST_CASE("parser: a stop or an exception inside finish ends the file") {
  Logger logger;
  logger.stop_at = sales_calls.size();
  CHECK(logger.parser.feed(sales) == Flow::proceed);
  CHECK_FALSE(logger.parser.finish().complete);
  logger.calls.clear();
  logger.throw_at = sales_calls.size();
  CHECK(logger.parser.feed(sales) == Flow::proceed);
  CHECK_THROWS_AS(static_cast<void>(logger.parser.finish()), Thrown);
  logger.check_reads_again();
}

TEST_CASE("parser: names and types are checked in on, and a failed on changes nothing") {
  Parser parser(shop());
  const auto takes_int = [](std::int64_t) {};
  CHECK(misuse([&] { parser.on("ordre", {"id"}, takes_int); }) ==
        R"(the layout has no table "ordre"; did you mean "order"?)");
  CHECK(misuse([&] { parser.on("order", {"customer"}, takes_int); }) ==
        R"(order has no column "customer"; it has id, note, _line)");
  CHECK(misuse([&] { parser.on("order", {"note"}, takes_int); }) ==
        "order.note is text, not int: read it as std::string_view");
  CHECK(misuse([&] { parser.on("end", {"items"}, takes_int); }).starts_with("end.items can be null"));
  CHECK(misuse([&] { parser.on("order", {"id", "note"}, takes_int); }).ends_with("it has 1 for 2"));
  CHECK(misuse([&] { shop().field<double>("item", "price"); }).ends_with("read it as rowcall::Decimal"));
  parser.on("order", {"id"}, takes_int).on_reject([](const Reject&) {});
  CHECK(misuse([&] { parser.on_columns("order", [](const Columns&) {}); }) == "order already has a callback");
  CHECK(misuse([&] { parser.on_reject([](const Reject&) {}); }) == "rejects already have a callback");
  CHECK(parser.parse(sales).ok);
}

TEST_CASE("parser: a handle reads only its own record type") {
  const auto id = shop().field<std::int64_t>("order", "id");
  const auto foreign = Layout(shop().spec()).field<std::int64_t>("end", "items");
  int calls = 0;
  Parser parser(shop());
  parser.on("end", [&](const Record& end) {
    ++calls;
    CHECK(end.get<std::int64_t>("items") == 4);
    CHECK_THROWS_AS(end.get<double>("items"), UsageError);
    CHECK_THROWS_AS(end[id], UsageError);
    CHECK(misuse([&] { end[foreign]; }).ends_with("of another layout"));
  });
  CHECK(parser.parse(sales).ok);
  CHECK(calls == 1);
}

TEST_CASE("parser: columns from a header are found anew in each file") {
  const Layout layout = any_header();
  const auto b = layout.field<std::string>("row", "b");
  std::string seen;
  Parser by_name(layout);
  by_name.on("row", {"b"}, [&](std::optional<std::string_view> value) { seen += value.value(); });
  Parser by_handle(layout);
  by_handle.on("row", [&](const Record& row) { seen += row[b].value(); });
  for (Parser* parser : {&by_name, &by_handle}) {
    CHECK(parser->parse("a,b\n1,2\n").ok);
    CHECK(parser->parse("b,a,c\n3,4,5\n").ok);
    CHECK_THROWS_AS(static_cast<void>(parser->parse("a,c\n6,7\n")), UsageError);
    CHECK_FALSE(parser->parse("").ok);
  }
  CHECK(seen == "2323");
  CHECK_THROWS_AS(static_cast<void>(by_name.parse("a,c\n")), UsageError);
}

TEST_CASE("parser: calls from a callback, between feed and finish, or after a move are refused") {
  Parser parser(shop());
  const auto check_refuses_another_file = [&] {
    CHECK_THROWS_AS(static_cast<void>(parser.parse(sales)), UsageError);
    CHECK_THROWS_AS(static_cast<void>(parser.parse_file("sales.txt")), UsageError);
    CHECK_THROWS_AS(parser.on("order", [](const Record&) {}), UsageError);
    CHECK_THROWS_AS(parser.set_options({}), UsageError);
  };
  int calls = 0;
  parser.on("end", [&](const Record&) {
    ++calls;
    check_refuses_another_file();
    CHECK_THROWS_AS(parser.feed(sales), UsageError);
    CHECK_THROWS_AS(static_cast<void>(parser.finish()), UsageError);
  });
  CHECK(parser.parse(sales).ok);
  parser.feed(sales);
  check_refuses_another_file();
  Parser heir = std::move(parser);
  CHECK(heir.finish().ok);
  CHECK(calls == 2);
}

TEST_CASE("parser: a missing file or a bad option throws, and the parser goes on") {
  Logger logger;
  CHECK_THROWS_AS(static_cast<void>(logger.parser.parse_file("no/such/file")), IoError);
  logger.parser.set_options({.params = {{"unknown", "1"}}});
  CHECK_THROWS_AS(logger.parser.feed(sales), UsageError);
  logger.parser.set_options({});
  logger.check_reads_again();
}
