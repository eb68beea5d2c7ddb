// The C library's iconv, which loads a module from the system for most encodings.
#pragma once

#include <iconv.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <rowcall/errors.hpp>

#include "value/text.hpp"

namespace rowcall::detail {

class Converter {
 public:
  Converter(const std::string& from, const std::string& to) : handle_(::iconv_open(to.c_str(), from.c_str())) {
    if (reinterpret_cast<std::intptr_t>(handle_) == -1) {
      if (errno == ENOMEM) throw std::bad_alloc();
      throw UsageError(fmt::format("unknown encoding {}; `iconv -l` lists the names", in_quotes(from)));
    }
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { ::iconv_close(handle_); }

  /// Moves `in` and `out` past what it converted. Gives why it stopped early, as an `errno`, or 0.
  int convert(std::string_view& in, std::span<char>& out) {
    char* from = const_cast<char*>(in.data());  // iconv does not write there.
    std::size_t left = in.size();
    const int error = call(&from, &left, out);
    in = {from, left};
    return error;
  }

  /// Writes what was held back, and returns to the first state.
  void flush(std::span<char>& out) { call(nullptr, nullptr, out); }

 private:
  int call(char** from, std::size_t* left, std::span<char>& out) {
    char* to = out.data();
    std::size_t room = out.size();
    const int error = ::iconv(handle_, from, left, &to, &room) == SIZE_MAX ? errno : 0;
    out = {to, room};
    return error;
  }

  iconv_t handle_;
};

}  // namespace rowcall::detail
