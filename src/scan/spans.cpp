#include "scan/spans.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "scan/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/spans.cpp"
#include <hwy/foreach_target.h>

#include "scan/scanner-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rowcall::scan::HWY_NAMESPACE {

HWY_FLATTEN void slice(Places begins, Places ends, const std::uint32_t* line_ends, std::size_t count,
                       Span* HWY_RESTRICT spans) {
  for (std::size_t row = 0; row < count; ++row) {
    const std::uint32_t line_end = line_ends[row];
    spans[row].begin = std::min(begins[row], line_end);
    spans[row].end = std::min(ends[row], line_end);
  }
}

HWY_FLATTEN void between(const std::uint32_t* ends, const std::uint32_t* firsts, std::uint32_t gap, std::size_t count,
                         Span* HWY_RESTRICT spans) {
#pragma GCC unroll 4
  for (std::size_t row = 0; row < count; ++row) {
    spans[row] = std::bit_cast<Span>(detail::load_word(ends + firsts[row]) + gap);
  }
}

HWY_FLATTEN bool any_padded(const char* text, const Span* spans, std::size_t count) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text);
  for (std::size_t row = 0; row < count; ++row) {
    const Span span = spans[row];
    if ((bytes[span.begin] <= ' ' || (bytes + span.end)[-1] <= ' ') && span.size() != 0) return true;
  }
  return false;
}

HWY_FLATTEN void trim_left(const char* text, Span* spans, std::size_t count) {
  for (std::size_t row = 0; row < count; ++row) {
    const std::uint32_t end = spans[row].end;
    std::uint32_t begin = spans[row].begin;
    const std::uint32_t last_step = end - std::min(end, half_window);
    while (begin < last_step && half_padding(text + begin, ' ') == UINT32_MAX) begin += half_window;
    const auto blanks = static_cast<std::uint32_t>(std::countr_one(half_padding(text + begin, ' ')));
    spans[row].begin = std::min(begin + blanks, end);
  }
}

HWY_FLATTEN void trim_right(const char* text, Span* spans, std::size_t count, char also) {
  for (std::size_t row = 0; row < count; ++row) {
    const std::uint32_t begin = spans[row].begin;
    std::uint32_t size = spans[row].size();
    const char* const before = text + begin - half_window;
    while (size > half_window && half_padding(before + size, also) == UINT32_MAX) size -= half_window;
    const auto blanks = static_cast<std::uint32_t>(std::countl_one(half_padding(before + size, also)));
    spans[row].end = begin + size - std::min(size, blanks);
  }
}

HWY_FLATTEN void states_of(const Span* spans, std::size_t count, State* HWY_RESTRICT states) {
  for (std::size_t row = 0; row < count; ++row) states[row] = static_cast<State>(spans[row].begin != spans[row].end);
}

HWY_FLATTEN bool strip_quotes(const char* text, Span* spans, std::size_t count, char quote,
                              std::uint8_t* HWY_RESTRICT quoted) {
  std::uint32_t any = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const Span span = spans[row];
    const std::uint32_t has =
        static_cast<std::uint32_t>(text[span.begin] == quote) & static_cast<std::uint32_t>(span.size() >= 2);
    spans[row] = {span.begin + has, span.end - has};
    quoted[row] = static_cast<std::uint8_t>(has);
    any |= has;
  }
  return any != 0;
}

HWY_FLATTEN void unescape(const char* text, Span* spans, std::size_t count, const std::uint8_t* quoted, char escape,
                          char* out) {
  std::uint32_t size = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const char* from = text + spans[row].begin;
    const std::uint64_t escaping = 0 - std::uint64_t{quoted[row]};
    spans[row].begin = size;
    for (auto left = static_cast<std::uint32_t>(text + spans[row].end - from);;) {
      const std::uint32_t plain = detail::first_bit(Scanner{from}.equal(escape) & escaping);
      move_half(from, out + size);
      move_half(from + half_window, out + size + half_window);
      if (plain >= left) {
        size += left;
        break;
      }
      size += plain;
      from += plain;
      left -= plain;
      if (plain < window_bytes && left >= 2) {
        out[size++] = from[1];
        from += 2;
        left -= 2;
      } else if (plain < window_bytes) {
        break;
      }
    }
    spans[row].end = size;
  }
}

HWY_FLATTEN void clear_equal(const char* text, Span* spans, std::size_t count, std::string_view null,
                             State* HWY_RESTRICT states) {
  const std::size_t head_size = std::min<std::size_t>(null.size(), 8);
  const std::uint64_t mask = detail::low_bits(8 * head_size);
  std::uint64_t head = 0;
  std::memcpy(&head, null.data(), head_size);
  for (std::size_t row = 0; row < count; ++row) {
    const Span span = spans[row];
    bool equal = (((detail::load_word(text + span.begin) & mask) ^ head) | (span.size() ^ null.size())) == 0;
    if (null.size() > 8 && equal) equal = span.in(text) == null;
    const std::uint32_t kept = static_cast<std::uint32_t>(equal) - 1;
    spans[row].end = span.begin + (span.size() & kept);
    states[row] = static_cast<State>(static_cast<std::uint32_t>(states[row]) & kept);
  }
}

}  // namespace rowcall::scan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowcall::scan {

HWY_EXPORT(slice);
void slice(Places begins, Places ends, const std::uint32_t* line_ends, std::size_t count, Span* spans) {
  HWY_DYNAMIC_DISPATCH(slice)(begins, ends, line_ends, count, spans);
}

HWY_EXPORT(between);
void between(const std::uint32_t* ends, const std::uint32_t* firsts, std::uint32_t gap, std::size_t count,
             Span* spans) {
  HWY_DYNAMIC_DISPATCH(between)(ends, firsts, gap, count, spans);
}

HWY_EXPORT(any_padded);
bool any_padded(const char* text, const Span* spans, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(any_padded)(text, spans, count);
}

HWY_EXPORT(trim_left);
void trim_left(const char* text, Span* spans, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(trim_left)(text, spans, count);
}

HWY_EXPORT(trim_right);
void trim_right(const char* text, Span* spans, std::size_t count, char also) {
  HWY_DYNAMIC_DISPATCH(trim_right)(text, spans, count, also);
}

HWY_EXPORT(states_of);
void states_of(const Span* spans, std::size_t count, State* states) {
  HWY_DYNAMIC_DISPATCH(states_of)(spans, count, states);
}

HWY_EXPORT(strip_quotes);
bool strip_quotes(const char* text, Span* spans, std::size_t count, char quote, std::uint8_t* quoted) {
  return HWY_DYNAMIC_DISPATCH(strip_quotes)(text, spans, count, quote, quoted);
}

HWY_EXPORT(unescape);
void unescape(const char* text, Span* spans, std::size_t count, const std::uint8_t* quoted, char escape, char* out) {
  HWY_DYNAMIC_DISPATCH(unescape)(text, spans, count, quoted, escape, out);
}

HWY_EXPORT(clear_equal);
void clear_equal(const char* text, Span* spans, std::size_t count, std::string_view null, State* states) {
  HWY_DYNAMIC_DISPATCH(clear_equal)(text, spans, count, null, states);
}

}  // namespace rowcall::scan
#endif
