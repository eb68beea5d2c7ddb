#include "draft/infer/cuts.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string_view>

#include "draft/infer/moment_profile.hpp"
#include "draft/infer/words.hpp"

namespace rowcall::detail::infer {
namespace {

/// In fewer lines than this, blanks line up by chance.
constexpr std::uint64_t telling_lines = 8;
constexpr std::size_t date_width = 8;
constexpr std::size_t month_width = 6;
constexpr std::size_t widest_number = 20;

class Cutter {
 public:
  Cutter(const Stencil& stencil, std::span<const std::string> examples) : stencil_(stencil), examples_(examples) {}

  std::set<std::size_t> run(std::span<const Span> known) {
    for (std::size_t at = 1; at < stencil_.width(); ++at) {
      if (is_gutter(at)) continue;
      if (is_gutter(at - 1)) {
        cut_gutter(at);
      } else if (starts_padded_field(at) || ends_number(at) || ends_word(at)) {
        cuts_.insert(at);
      }
      cut_at_sign(at);
    }
    for (const Span field : known) {
      cuts_.erase(cuts_.upper_bound(field.begin), cuts_.lower_bound(field.end));
      cuts_.insert(field.begin);
      if (is_used_from(field.end)) cuts_.insert(field.end);
    }
    for (const std::size_t begin : std::set{cuts_}) {
      if (std::ranges::count(known, begin, &Span::begin) == 0) cut_digits(begin);
    }
    return cuts_;
  }

 private:
  bool is_gutter(std::size_t at) const { return stencil_.has_only(at, blanks); }
  std::uint64_t starts(std::size_t at) const { return stencil_.count(at, blanks, filled); }

  bool is_used_from(std::size_t at) const {
    while (at < stencil_.width() && is_gutter(at)) ++at;
    return at < stencil_.width();
  }

  /// Is there a column of numbers from here, which grow to the left?
  bool is_right_aligned(std::size_t at) const {
    if (stencil_.zero_starts(at) > 0) return false;
    bool ragged = false;
    for (std::size_t next = at; stencil_.has_only(next, numerals | blanks) && !is_gutter(next); ++next) {
      if (next > at && stencil_.count(next, numerals, numerals) == 0) break;
      ragged |= next > at && starts(next) > 0;
    }
    return ragged;
  }

  /// Is the one blank before `at` only that between two words?
  bool parts_words(std::size_t at) const {
    const std::uint64_t lines = stencil_.count(at, filled);
    if (stencil_.padded_starts(at) * 4 > lines || at < 2 || is_gutter(at - 2)) return false;
    if (lines * 10 < stencil_.lines() && stencil_.count(at - 2, filled) * 2 < stencil_.lines()) return true;
    const bool in_words = stencil_.count(at - 2, digits) == 0 && stencil_.count(at, digits) == 0;
    const bool is_constant = lines > 1 && stencil_.variety(at) == 1 && stencil_.variety(at - 2) == 1;
    const bool in_figures = stencil_.count(at - 2, digits) == lines && stencil_.count(at, digits) == lines;
    return (in_words && (lines < telling_lines || is_constant)) ||
           (in_figures && is_constant && stencil_.variety(at + 1) == 1 && lines < telling_lines);
  }

  void cut_gutter(std::size_t at) {
    std::size_t begin = at - 1;
    while (begin > 0 && is_gutter(begin - 1)) --begin;
    if (begin == 0 || parts_words(at)) return;
    cuts_.insert(is_right_aligned(at) ? begin : at);
  }

  /// Does a field start here, after one that some lines fill?
  bool starts_padded_field(std::size_t at) const {
    const std::uint64_t padded = stencil_.padded_starts(at);
    const std::uint64_t lines = stencil_.count(at, filled);
    if (padded * 10 < lines || stencil_.padded_starts(at + 1) > 0) return false;
    if (stencil_.zero_starts(at) > 0) return true;
    const bool in_number = stencil_.count(at, numerals, numerals) == stencil_.count(at, filled, filled) &&
                           stencil_.has_only(at - 1, numerals | blanks);
    return padded >= 2 && !in_number && stencil_.padded_starts(at - 1) * 4 < padded;
  }

  /// Do digits stop here in every line, before a word or a flag?
  bool ends_number(std::size_t at) const {
    if (!stencil_.has_only(at - 1, digits | blanks) || !stencil_.has_only(at, letters | blanks)) return false;
    // The digits in a code such as `A1B2` are no number.
    const bool in_code = at >= 2 && stencil_.count(at - 1, letters, digits) > 0 && *cuts_.rbegin() != at - 1;
    return stencil_.count(at, digits, anything) >= stencil_.count(at, letters) && !in_code;
  }

  /// Does a word stop here in every line, before digits? A few letters before them are part of a code.
  bool ends_word(std::size_t at) const {
    constexpr std::size_t longest_code_prefix = 3;
    if (!stencil_.has_only(at - 1, letters | blanks) || !stencil_.has_only(at, digits | blanks)) return false;
    const bool follows = stencil_.count(at, letters, digits) * 2 > stencil_.count(at, digits);
    return follows && stencil_.padded_starts(at + 1) == 0 && at - *cuts_.rbegin() > longest_code_prefix;
  }

  /// A column that holds only signs belongs to the number on one side of it.
  void cut_at_sign(std::size_t at) {
    const std::uint64_t count = stencil_.count(at, signs);

    if (!stencil_.has_only(at, signs | blanks) || is_gutter(at - 1)) return;
    // A hyphen in a code comes in every line that has the code, but a sign only with some numbers.
    const bool has_both = stencil_.variety(at) > 1;
    std::uint64_t numbers_after = 0;
    for (std::size_t next = at + 1; next <= at + widest_number && stencil_.has_only(next, numerals | blanks); ++next) {
      if (stencil_.count(next, numerals, numerals) < count) break;
      numbers_after = std::max(numbers_after, stencil_.count(next, digits));
    }
    const bool may_trail =
        stencil_.count(at, digits, signs) == count && (has_both || stencil_.count(at - 1, digits) > count);
    const bool may_lead = stencil_.count(at + 1, signs, digits) == count && (has_both || numbers_after > count);
    const bool leads = may_lead && (!may_trail || stencil_.count(at + 1, blanks, blanks) > 0);
    if (may_lead) cuts_.insert(at);
    if (may_trail && !leads && !is_gutter(at + 1)) cuts_.insert(at + 1);
  }

  bool has_date_at(std::size_t at) const {
    std::size_t dates = 0;
    for (const std::string_view line : examples_) {
      const std::string_view value = line.substr(std::min(at, line.size()), date_width);
      if (is_compact_date(value)) {
        ++dates;
      } else if (!is_blank(value) && value != "00000000" && value != "99999999") {
        return false;
      }
    }
    return dates > 0;
  }

  /// A year and a month.
  bool has_month_at(std::size_t at) const {
    const auto is_month = [&](std::string_view line) {
      return is_compact_date(std::string{line.substr(std::min(at, line.size()), month_width)} + "01");
    };
    return stencil_.variety(at + month_width - 1) >= 5 && std::ranges::all_of(examples_, is_month);
  }

  /// Zeros in every line, after a digit that varies, pad the next number.
  bool starts_padded_number(std::size_t at) const {
    return stencil_.lines() >= 20 && stencil_.has_only(at - 1, digits) && stencil_.variety(at - 1) >= 5 &&
           stencil_.is_always_zero(at) && stencil_.is_always_zero(at + 1) && stencil_.has_only(at + 2, digits);
  }

  /// Parts the dates and numbers that stand in one field with no gap.
  void cut_digits(std::size_t begin) {
    const auto next = cuts_.upper_bound(begin);
    std::size_t end = next == cuts_.end() ? stencil_.width() : *next;
    while (end > begin && is_gutter(end - 1)) --end;
    for (std::size_t at = begin; at < end; ++at) {
      const std::size_t after = at + date_width;
      const bool has_company = end - begin > date_width && stencil_.count(at, digits) > 0;
      // Inside a run of digits, few lines may hold a date by chance.
      const bool is_sure = at == begin || after == end || examples_.size() >= 3;
      if (has_company && after <= end && is_sure && has_date_at(at)) {
        cuts_.insert(at);
        if (after < end) cuts_.insert(after);
        at = after - 1;
      } else if (at > begin &&
                 ((at + month_width == end && has_month_at(at)) || (at + 2 < end && starts_padded_number(at)))) {
        cuts_.insert(at);
      }
    }
  }

  const Stencil& stencil_;
  std::span<const std::string> examples_;
  std::set<std::size_t> cuts_{0};
};

}  // namespace

std::set<std::size_t> find_cuts(const Stencil& stencil, std::span<const std::string> examples,
                                std::span<const Span> known) {
  return Cutter{stencil, examples}.run(known);
}

}  // namespace rowcall::detail::infer
