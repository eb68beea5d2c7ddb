// Short ways to write layouts in tests. A backtick stands for a double quote.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>

#include <doctest/doctest.h>

#include <rowcall/errors.hpp>
#include <rowcall/layout.hpp>

namespace rowcall::layout_test {

inline std::string json(std::string text) {
  std::ranges::replace(text, '`', '"');
  return text;
}

inline Layout load(const std::string& text) { return Layout::from_json(json(text)); }

/// `more` is empty, or more keys of the file after a comma.
inline std::string file(const std::string& format, const std::string& records, const std::string& more = "") {
  return "{`format`:`" + format + "`,`records`:[" + records + "]" + more + "}";
}

/// A file of one record, `r`.
inline std::string fields(const std::string& format, const std::string& list, const std::string& more = "") {
  return file(format, "{`name`:`r`,`fields`:[" + list + "]}", more);
}

struct Refusal {
  std::string layout;
  std::string path;
  std::string says;
};

inline void check_refusals(std::initializer_list<Refusal> refusals) {
  for (const Refusal& refusal : refusals) {
    std::string path;
    std::string message = "accepted";
    try {
      load(refusal.layout);
    } catch (const LayoutError& error) {
      path = error.path();
      message = error.what();
    }
    INFO(json(refusal.layout), "\n", message);
    CHECK(path == refusal.path);
    CHECK(message.find(json(refusal.says)) != std::string::npos);
  }
}

}  // namespace rowcall::layout_test
