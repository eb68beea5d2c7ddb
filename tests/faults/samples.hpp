// Layouts and files that between them reach most of the engine.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

namespace rowcall::testing {

inline std::string times(std::string_view text, std::size_t count) {
  std::string all;
  for (std::size_t made = 0; made < count; ++made) all += text;
  return all;
}

struct Sample {
  std::string_view layout;
  std::string data;  ///< It is ok, and has a reject. Its first table is `r`.
};

/// With about `rows` rows each.
inline std::vector<Sample> samples(std::size_t rows) {
  return {
      {R"json({"format": "delimited", "max_rejects": 1, "encoding": "shift_jis", "records": [
         {"name": "r", "header": true, "checks": ["n <= count(r)"],
          "fields": [{"name": "n", "type": "int"}, {"name": "note"}, {"name": "loud", "expr": "upper(note) || '!'"}]},
         {"name": "end", "at": "last", "pattern": "END {total:int}", "checks": ["total = count(r)"]}]})json",
       fmt::format("n;note\n{}1;\xFD\nEND {}\n{}", times("1;\"two\nlines\"\n", rows), rows + 1, times("\n", 1200))},
      {R"({"format": "fixed", "max_rejects": 1, "structure": "r+", "records": [{"name": "r", "fields": [
         {"is": "R"}, {"name": "n", "width": 1, "type": "int"},
         {"name": "days", "repeat": "n", "fields": [{"name": "day", "width": 10, "type": "date"}]}]}]})",
       times("R22027-01-022027-01-03\n", rows) + "R1yesterday!\n"},
      {R"({"format": "keyvalue", "max_rejects": 1, "continuation": {"prefix": " "}, "records": [
         {"name": "r", "fields": [{"name": "sum", "type": "decimal", "scale": 2}]},
         {"name": "other", "parent": "r", "other_keys": true, "fields": [{"name": "v", "expr": "value"}]}]})",
       "sum=x\n\n" + times("sum=1.50\nnote=a\n b\n\n", rows)},
  };
}

class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view bytes) { write(bytes, std::ios::trunc); }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { std::filesystem::remove(path); }

  void write(std::string_view bytes, std::ios::openmode mode) const { std::ofstream(path, mode) << bytes; }

  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / fmt::format("rowcall-faults-{}", ::getpid());
};

}  // namespace rowcall::testing
