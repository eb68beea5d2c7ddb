// Seeded choices. The standard distributions differ between libraries, so they are not used.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace rowcall::reference {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t bound) { return engine_() % bound; }
  std::size_t between(std::size_t least, std::size_t most) { return least + below(most - least + 1); }
  bool percent(double chance) { return static_cast<double>(below(100'000)) < chance * 1000; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <class T>
  const T& pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  std::string text(std::initializer_list<const char*> choices) { return pick(choices); }

  std::string digits(std::size_t count) {
    const char same = percent(6) ? pick({'0', '9'}) : '\0';
    std::string text(count, same);
    for (char& digit : text) digit = same != '\0' ? same : static_cast<char>('0' + below(10));
    return text;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace rowcall::reference
