// The bit masks of a few thousand bytes of delimited text. They are made in passes, each of which is short enough to
// stay in registers, and the middle ones simple enough for the compiler to put on vectors.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rowcall/frame/lines.hpp>
#include <rowcall/frame/row.hpp>
#include <rowcall/frame/scanner.hpp>

namespace rowcall::detail {

template <class Scanner>
class Stripe {
 public:
  static constexpr std::size_t max_windows = stripe_bytes / window_bytes;

  /// A mask for each window, from 1. Mask 0 is the last of the stripe before: its top bit is all that carries over.
  using Masks = std::array<std::uint64_t, max_windows + 1>;

  Masks separators;  ///< Delimiters and line ends, outside quotes.
  Masks line_ends;   ///< Outside quotes.
  Masks breaks;      ///< Line ends inside quotes; only if `any_break`.
  std::size_t windows = 0;
  bool any_break = false;

  // Of all stripes since `start_row`.
  bool any_quote = false;
  bool any_escape = false;
  bool any_padding = false;

  /// The next stripe starts a row.
  void start_row() {
    windows = 0;
    separators[0] = top_bit;
    inside_[0] = quotes_[0] = blanks_[0] = 0;
    any_quote = any_escape = any_padding = false;
  }

  /// Scans up to `most` windows from `at`. False if the masks end early, at the text's end or at a quote that does not
  /// open or close a value in the regular way.
  [[gnu::always_inline]] bool scan(std::string_view text, std::uint32_t at, std::size_t most, const Dialect& dialect) {
    for (Masks* const masks : {&separators, &inside_, &quotes_, &blanks_}) (*masks)[0] = (*masks)[windows];
    const std::size_t left = text.size() - at;
    windows = std::min(most, left / window_bytes + 1);
    const bool quoted =
        dialect.quote ? find_bytes<true>(text.data() + at, dialect) : find_bytes<false>(text.data() + at, dialect);
    any_break = false;
    std::size_t regular_bytes = left;
    if (quoted) {
      any_quote = true;
      regular_bytes = std::min(left, follow_quotes(text.data() + at, dialect));
    } else {
      inside_[windows] = quotes_[windows] = 0;
    }
    const bool whole = regular_bytes >= windows * window_bytes;
    if (!whole) {
      windows = regular_bytes / window_bytes + 1;
      for (Masks* const masks : {&separators, &line_ends, &blanks_})
        (*masks)[windows] &= low_bits(regular_bytes % window_bytes);
    }
    find_padding();
    return whole;
  }

 private:
  static constexpr std::uint64_t top_bit = std::uint64_t{1} << 63U;

  /// The bytes that follow those of a mask.
  static std::uint64_t after(std::uint64_t mask, std::uint64_t mask_before) { return mask << 1U | mask_before >> 63U; }

  /// True if quotes matter in this stripe.
  template <bool Quoting>
  [[gnu::always_inline]] bool find_bytes(const char* bytes, const Dialect& dialect) {
    const char delimiter = dialect.delimiter[0];
    const char quote = dialect.quote.value_or('\0');
    std::uint64_t any = (inside_[0] | quotes_[0]) & top_bit;
    for (std::size_t index = 1, last = windows; index <= last; ++index, bytes += window_bytes) {
      const Scanner window{bytes};
      const std::uint64_t ends = window.line_ends();
      const std::uint64_t both = window.equal(delimiter) | ends;
      const std::uint64_t blanks = window.invisible() & ~both;
      const std::uint64_t quotes = Quoting ? window.equal(quote) : 0;
      line_ends[index] = ends;
      separators[index] = both;
      blanks_[index] = blanks;
      if constexpr (Quoting) quotes_[index] = quotes;
      any |= quotes;
    }
    return any != 0;
  }

  /// Takes what is inside quotes out of the masks. Gives the place of the first irregular byte, or one past any.
  [[gnu::always_inline]] std::size_t follow_quotes(const char* bytes, const Dialect& dialect) {
    const std::size_t last = windows;
    std::uint64_t inside = inside_[0];
    for (std::size_t index = 1; index <= last; ++index) {
      inside_[index] = inside = Scanner::running_parity(quotes_[index]) ^ (0 - (inside >> 63U));
    }
    std::uint64_t all_breaks = 0;
    for (std::size_t index = 1; index <= last; ++index) {
      all_breaks |= breaks[index] = line_ends[index] & inside_[index];
      line_ends[index] &= ~inside_[index];
      separators[index] &= ~inside_[index];
    }
    any_break = all_breaks != 0;

    Masks irregular;
    const std::uint64_t no_doubling = dialect.escape ? ~std::uint64_t{0} : 0;
    const std::uint64_t no_breaks = dialect.multiline ? 0 : ~std::uint64_t{0};
    std::uint64_t all_doubled = 0;
    std::uint64_t all_irregular = 0;
    for (std::size_t index = 1; index <= last; ++index) {
      const std::uint64_t opening = quotes_[index] & inside_[index];
      const std::uint64_t after_closing =
          after(quotes_[index] & ~inside_[index], quotes_[index - 1] & ~inside_[index - 1]);
      const std::uint64_t doubled = opening & after_closing;
      all_doubled |= doubled;
      all_irregular |= irregular[index] =
          (opening & ~(after(separators[index], separators[index - 1]) | after_closing)) |
          (after_closing & ~(separators[index] | quotes_[index])) | (doubled & no_doubling) |
          (breaks[index] & no_breaks);
    }
    any_escape |= all_doubled != 0;
    for (std::size_t index = 1; index <= last && (all_irregular != 0 || dialect.escape); ++index) {
      const std::size_t before = (index - 1) * window_bytes;
      if (dialect.escape) irregular[index] |= Scanner{bytes + before}.equal(*dialect.escape) & inside_[index];
      if (irregular[index] != 0) return before + first_bit(irregular[index]);
    }
    return SIZE_MAX;
  }

  [[gnu::always_inline]] void find_padding() {
    std::uint64_t padding = 0;
    for (std::size_t index = 1, last = windows; index <= last; ++index) {
      padding |= (blanks_[index] & after(separators[index], separators[index - 1])) |
                 (separators[index] & after(blanks_[index], blanks_[index - 1]));
    }
    any_padding |= padding != 0;
  }

  Masks quotes_;
  Masks inside_;  // From an opening quote up to, but not with, its closing one.
  Masks blanks_;
};

}  // namespace rowcall::detail
