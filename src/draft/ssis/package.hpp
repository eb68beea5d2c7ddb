// What a package says of one flat file, as plain data. It holds no connection string and no variable's value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "draft/ssis/secrets.hpp"

namespace rowcall::detail::ssis {

struct DataType {
  std::size_t code = 0;  ///< In Microsoft's enumeration.
  std::size_t scale = 0;
  std::size_t length = 0;
};

struct FileColumn {
  std::string name;
  DataType type;
  bool delimited = false;
  std::string delimiter;  ///< That follows it.
  std::size_t width = 0;
  bool qualified = false;
};

struct Connection {
  std::string name;
  std::string format;
  std::size_t locale = 0;
  std::size_t code_page = 0;
  bool unicode = false;
  bool names_row = false;
  bool closes_short_rows = true;
  std::size_t header_rows = 0;
  std::size_t data_rows_skipped = 0;
  std::string header_delimiter;
  std::string row_delimiter;
  std::string qualifier;                       ///< Empty if there is none.
  std::vector<std::string> computed_settings;  ///< Those that an expression sets when the package runs.
  std::vector<FileColumn> columns;
};

enum class Disposition : std::uint8_t { fail, ignore, redirect };

/// A column that a component makes or replaces.
struct FlowColumn {
  std::string name;
  std::string lineage;
  std::string file_column;  ///< Of a source: the connection's name for it.
  DataType type;
  std::optional<std::string> expression;
  bool replaces = false;
  bool fast_parse = false;
  Disposition on_error = Disposition::fail;
  Disposition on_truncation = Disposition::fail;
};

struct Output {
  std::string name;
  std::optional<std::string> condition;
  Disposition on_error = Disposition::fail;
  std::optional<std::size_t> next;  ///< The component that it feeds.
};

struct Component {
  /// `deriving` is Derived Column and Data Conversion. `passing` changes no row, as Row Count and Multicast.
  enum class Kind : std::uint8_t { source, split, deriving, passing, other };
  Kind kind = Kind::other;
  std::string name;
  std::size_t locale = 0;
  bool retains_nulls = false;
  std::vector<FlowColumn> columns;
  std::vector<Output> outputs;  ///< In the order of evaluation, with no error output.
};

struct Package {
  Connection connection;
  std::vector<Component> components;          ///< Of the first data flow that reads the connection.
  std::size_t locale = 0;                     ///< Of that data flow, which a component has unless it states its own.
  std::optional<std::size_t> source;          ///< Among them.
  std::vector<std::string> other_sources;     ///< That read it too.
  std::map<std::string, DataType> variables;  ///< By `Namespace::Name`.
  Secrets secrets;                            ///< Only so that they are known where an expression repeats one.
};

/// Throws `UsageError`, which never quotes a value from the package other than a name.
Package read_package(std::string_view xml, const std::optional<std::string>& connection);

}  // namespace rowcall::detail::ssis
