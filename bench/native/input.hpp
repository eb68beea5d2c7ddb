// One of the inputs that `python -m bench` generates: a folder with layout.json and data.txt.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include <rowcall/rowcall.hpp>

#include "output/arrow_reader.hpp"

namespace bench {

/// A figure counts only if the file was read to its end and found right.
inline void require_ok(const rowcall::Report& report) {
  if (!report.ok) throw std::runtime_error("the input is not ok");
}

struct Input {
  explicit Input(const std::filesystem::path& folder)
      : layout_file(folder / "layout.json"),
        data(folder / "data.txt"),
        layout(rowcall::Layout::from_file(layout_file)) {}

  /// What `rowcall.read` does, on one thread.
  rowcall::detail::ArrowResult read() const {
    auto result = rowcall::detail::read_arrow(layout, data, {}, [](rowcall::Progress) {});
    require_ok(result.report);
    return result;
  }

  std::filesystem::path layout_file;
  std::filesystem::path data;
  rowcall::Layout layout;
};

}  // namespace bench
