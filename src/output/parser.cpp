#include <rowcall/parser.hpp>

#include <optional>
#include <utility>

#include <rowcall/errors.hpp>
#include <rowcall/reader.hpp>

#include "output/dispatcher.hpp"

namespace rowcall {

namespace {

/// Holds a flag up until the scope is left, in whatever way.
class Raised {
 public:
  explicit Raised(bool& flag) : flag_(flag) { flag_ = true; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;
  ~Raised() { flag_ = false; }

 private:
  bool& flag_;
};

/// The reader may have reached the end already, but its caller has not seen it all.
Report abandon(Reader reader) {
  Report report = reader.finish();
  report.ok = false;
  report.complete = false;
  report.receipt.clear();
  return report;
}

}  // namespace

struct Parser::Inner {
  detail::Dispatcher dispatcher;
  Options options;
  bool calling_back = false;
  std::optional<Reader> fed{};      ///< From the first `feed` until `finish` or a stop.
  std::optional<Report> stopped{};  ///< From a stop in `feed` until `finish`.

  Reader open(Source source) { return {dispatcher.layout(), std::move(source), options, dispatcher.start_file()}; }

  Flow drain(Reader& reader) {
    const Raised raised(calling_back);
    while (const Batch* batch = reader.next()) {
      if (dispatcher.deliver(*batch) == Flow::stop) return Flow::stop;
    }
    return Flow::proceed;
  }

  Report read_to_end(Reader reader) {
    if (drain(reader) == Flow::stop) return abandon(std::move(reader));
    dispatcher.check_headers(reader.tables());
    return reader.finish();
  }

  /// Ends the read at once, so that no worker is left holding the fed bytes.
  void stop_feeding() {
    stopped.emplace();
    if (fed) stopped = abandon(*std::exchange(fed, std::nullopt));
  }
};

Parser::Parser(Layout layout, Options options)
    : inner_(std::make_unique<Inner>(Inner{detail::Dispatcher(std::move(layout)), std::move(options)})) {}
Parser::Parser(Parser&&) noexcept = default;
Parser& Parser::operator=(Parser&&) noexcept = default;
Parser::~Parser() = default;

Parser::Inner& Parser::outside_callbacks() {
  if (!inner_) throw UsageError("this parser has been moved from");
  if (inner_->calling_back) throw UsageError("a parser cannot be used from inside one of its own callbacks");
  return *inner_;
}

Parser::Inner& Parser::between_files() {
  Inner& inner = outside_callbacks();
  if (inner.fed || inner.stopped) throw UsageError("a file is being fed to this parser: call finish() first");
  return inner;
}

Parser& Parser::add(std::string_view record, const std::vector<std::string_view>& columns,
                    std::span<const detail::Need> needs, std::unique_ptr<detail::Handler> handler) {
  between_files().dispatcher.subscribe(
      record, {.handler = std::move(handler), .names = {columns.begin(), columns.end()}, .needs = needs});
  return *this;
}

Parser& Parser::add_for_columns(std::string_view record, std::unique_ptr<detail::Handler> handler) {
  between_files().dispatcher.subscribe(record, {.handler = std::move(handler), .whole_columns = true});
  return *this;
}

Parser& Parser::add_for_rejects(std::unique_ptr<detail::Handler> handler) {
  between_files().dispatcher.subscribe_to_rejects(std::move(handler));
  return *this;
}

void Parser::set_options(Options options) { between_files().options = std::move(options); }

Report Parser::parse_file(const std::filesystem::path& path) {
  Inner& inner = between_files();
  return inner.read_to_end(inner.open(path));
}

Report Parser::parse(std::string_view bytes) {
  Inner& inner = between_files();
  return inner.read_to_end(inner.open(Bytes{bytes}));
}

Flow Parser::feed(std::string_view bytes) {
  Inner& inner = outside_callbacks();
  if (inner.stopped) return Flow::stop;
  try {
    if (!inner.fed) inner.fed = inner.open(Pushed{});
    inner.fed->push(bytes);
    if (inner.drain(*inner.fed) == Flow::proceed) return Flow::proceed;
  } catch (const UsageError&) {
    if (inner.fed) inner.stop_feeding();  // With bad options, no file has begun.
    throw;
  } catch (...) {
    // The rest of this file must not pass for a new one.
    inner.stop_feeding();
    throw;
  }
  inner.stop_feeding();
  return Flow::stop;
}

Report Parser::finish() {
  Inner& inner = outside_callbacks();
  if (inner.stopped) return *std::exchange(inner.stopped, std::nullopt);
  Reader reader = inner.fed ? *std::exchange(inner.fed, std::nullopt) : inner.open(Pushed{});
  reader.close();
  return inner.read_to_end(std::move(reader));
}

}  // namespace rowcall
