// What the command line asks for, as plain data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <rowcall/options.hpp>

namespace rowcall::cli {

/// The exit status. Of several, the highest counts.
enum class Status : std::uint8_t { ok, not_ok, usage, no_file, io };

enum class Command : std::uint8_t { check, convert, show, layout, draft };

struct DraftCommand;

/// The options that a draft command was given, by their names with the dashes.
struct GivenOptions {
  std::map<std::string, std::vector<std::string>> values;

  bool has(const std::string& name) const { return values.contains(name); }
  std::vector<std::string> all(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;
  /// Each throws `UsageError` if it is not `NAME=VALUE`, or no whole number.
  std::map<std::string, std::string> pairs(const std::string& name) const;
  std::optional<std::size_t> count(const std::string& name) const;
};

struct Request {
  Command command = Command::check;
  std::string layout;
  std::vector<std::string> files;

  std::vector<std::string> params;  ///< Each is `NAME=VALUE`.
  std::vector<std::string> levels;  ///< Each is `NAME=LEVEL`.
  std::optional<std::string> encoding;
  std::optional<std::string> name;
  std::optional<std::string> as_of;
  std::size_t threads = 0;

  // Check.
  bool json = false;

  // Convert.
  std::string to;
  std::optional<std::string> out;
  std::optional<std::string> record;  ///< Also for show.
  bool raw = false;

  // Show.
  std::size_t rows = 10;
  std::optional<std::uint64_t> line;

  // Infer and import.
  const DraftCommand* draft = nullptr;
  GivenOptions given;
};

/// What to print in place of doing anything: the help, or the version.
struct Answer {
  std::string text;
};

/// Throws `UsageError`.
std::variant<Request, Answer> parse_arguments(int count, const char* const* arguments);

/// Throws `UsageError`.
Options options_of(const Request& request);

}  // namespace rowcall::cli
