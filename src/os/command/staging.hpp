// Files that appear in a folder only when all of them are whole.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "os/command/streams.hpp"

namespace rowcall::cli {

/// Writes in a hidden folder inside the target, so that a rename publishes. Whatever is not published is removed, with
/// the folders made for it, by the destructor or when SIGINT, SIGTERM or SIGHUP ends the process.
///
/// There is one at a time, and it is made, published and destroyed while the process has a single thread.
class Staging {
 public:
  /// Throws `IoError`.
  Staging(std::filesystem::path folder, std::vector<std::string> names);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  /// One for each name.
  const std::vector<Output>& outputs() const { return outputs_; }

  /// Replaces the files of those names. One that is not `wanted` is removed instead, so none is left from an earlier
  /// run. Throws `IoError`.
  void publish(const std::vector<bool>& wanted);

 private:
  void create();
  void make_folder(const std::filesystem::path& folder);
  void discard() noexcept;
  void remove_leftovers() const noexcept;
  static void on_signal(int number);

  std::filesystem::path folder_;
  std::vector<std::string> names_;
  std::vector<std::filesystem::path> made_folders_;  ///< Outermost first.
  std::vector<std::filesystem::path> staged_;
  std::vector<Output> outputs_;
};

}  // namespace rowcall::cli
