// What rowcall throws. Bad data is never thrown: it is a value in the report.
#pragma once

#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include <rowcall/export.hpp>

namespace rowcall {

class ROWCALL_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The layout is wrong. `what()` starts with the JSON path.
class ROWCALL_API LayoutError : public Error {
 public:
  LayoutError(std::string path, const std::string& message) : Error(path + ": " + message), path_(std::move(path)) {}

  /// Such as `$.records[0].fields[2].width`.
  const std::string& path() const noexcept { return path_; }

 private:
  std::string path_;
};

/// A file or stream could not be read or written.
class ROWCALL_API IoError : public Error {
 public:
  explicit IoError(const std::string& message, std::error_code code = {})
      : Error(code ? message + ": " + code.message() : message), code_(code) {}

  std::error_code code() const noexcept { return code_; }

 private:
  std::error_code code_;
};

/// The call was wrong: an unknown record, column, parameter or encoding, or a type that does not fit.
class ROWCALL_API UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace rowcall
