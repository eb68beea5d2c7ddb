#include "cli/request.hpp"

#include <fmt/format.h>

#include <charconv>
#include <map>

#include <rowcall/errors.hpp>
#include <rowcall/values/calendar.hpp>

#include "value/reading.hpp"
#include "value/text.hpp"

namespace rowcall::cli {

namespace {

std::map<std::string, std::string> pairs_of(const std::vector<std::string>& texts, std::string_view option) {
  std::map<std::string, std::string> pairs;
  for (const std::string& text : texts) {
    const std::size_t mark = text.find('=');
    if (mark == 0 || mark == std::string::npos) {
      throw UsageError(fmt::format("{}: expected a name, = and a value, found {}", option, detail::in_quotes(text)));
    }
    const std::string name = text.substr(0, mark);
    if (!pairs.emplace(name, text.substr(mark + 1)).second) {
      throw UsageError(fmt::format("{}: {} is given twice", option, detail::in_quotes(name)));
    }
  }
  return pairs;
}

Level level_of(std::string_view text) {
  for (const Level level : {Level::error, Level::warn, Level::off}) {
    if (name_of(level) == text) return level;
  }
  throw UsageError(fmt::format("--level: expected error, warn or off, found {}", detail::in_quotes(text)));
}

DateTime moment_of(std::string_view text) {
  const auto read_as = [&](ValueType type) {
    detail::Reading reading;
    reading.type = type;
    return text.empty() ? Value{} : detail::read_value(reading, text);
  };
  if (const Value day = read_as({Type::date}); std::holds_alternative<Date>(day)) {
    return {std::get<Date>(day).days * micros_per_day};
  }
  if (const Value moment = read_as({.kind = Type::datetime, .utc = true}); std::holds_alternative<DateTime>(moment)) {
    return std::get<DateTime>(moment);
  }
  throw UsageError(fmt::format("--as-of: expected a date such as 2027-01-02 or 2027-01-02T03:04:05, found {}",
                               detail::in_quotes(text)));
}

}  // namespace

std::vector<std::string> GivenOptions::all(const std::string& name) const {
  return has(name) ? values.at(name) : std::vector<std::string>{};
}

std::optional<std::string> GivenOptions::text(const std::string& name) const {
  return has(name) ? std::optional{values.at(name).front()} : std::nullopt;
}

std::map<std::string, std::string> GivenOptions::pairs(const std::string& name) const {
  return pairs_of(all(name), name);
}

std::optional<std::size_t> GivenOptions::count(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const std::string& digits = values.at(name).front();
  const char* const end = digits.data() + digits.size();
  std::size_t number = 0;
  if (const auto [stop, error] = std::from_chars(digits.data(), end, number); error != std::errc{} || stop != end) {
    throw UsageError(fmt::format("{}: expected a whole number, found {}", name, detail::in_quotes(digits)));
  }
  return number;
}

Options options_of(const Request& request) {
  Options options{.threads = request.threads,
                  .name = request.name,
                  .params = pairs_of(request.params, "--param"),
                  .encoding = request.encoding};
  if (request.as_of) options.as_of = moment_of(*request.as_of);
  for (const auto& [name, level] : pairs_of(request.levels, "--level")) options.levels[name] = level_of(level);
  return options;
}

}  // namespace rowcall::cli
