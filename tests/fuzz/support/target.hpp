// What a fuzz target supplies. Each tests/fuzz/NAME.cpp defines `seeds` and `run`, and becomes the program fuzz_NAME.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace rowcall::fuzz {

/// The inputs to start from. Mutations also take words and phrases from them.
std::vector<std::string> seeds();

/// Any exception that leaves it is a finding.
void run(std::string_view input);

/// Makes a finding of a promise that does not hold.
void require(bool holds, std::string_view promise);

/// Takes from `input` what stands before the first `mark`, or else all of it.
std::string_view take_until(std::string_view& input, char mark);

// Sources of seeds. Paths start at the project's root.

std::string read_file(const std::filesystem::path& path);
/// The blocks of a Markdown page that are fenced as `language`.
std::vector<std::string> code_blocks(const std::filesystem::path& page, std::string_view language);
/// The string literals of a C++ or Python source, with their commonest escapes undone.
std::vector<std::string> literals_in(const std::filesystem::path& source);

struct Example {
  std::string layout;
  std::string name;
  std::string bytes;
};

/// Each data file in examples/, with its layout.
std::vector<Example> examples();

}  // namespace rowcall::fuzz
