// Makes allocations and system calls fail on demand, and counts what is held. The program's `operator new` is
// replaced, and the linker sends the library's system calls here.
#pragma once

#include <cstddef>
#include <cstdint>

namespace rowcall::testing {

enum class Call : std::uint8_t { allocate, map, read, write };

/// While it lives, calls of one kind on any thread are counted from 0, and the `first` fails. If `lasting`, so do all
/// that follow. A system call fails with `error`.
class Failure {
 public:
  Failure(Call call, std::size_t first, bool lasting = false, int error = 0);
  Failure(const Failure&) = delete;
  Failure& operator=(const Failure&) = delete;
  ~Failure();

  bool happened() const;

 private:
  std::size_t first_;
};

/// What a leak would leave behind.
struct Held {
  std::size_t allocations;
  std::size_t mappings;
  std::size_t descriptors;

  static Held now();
  bool operator==(const Held&) const = default;
};

/// The heap's use since it was made.
class Meter {
 public:
  Meter();

  std::size_t allocations() const;
  std::size_t peak_bytes() const;

 private:
  std::size_t allocations_;
  std::size_t bytes_;
};

}  // namespace rowcall::testing
