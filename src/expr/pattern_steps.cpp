#include "expr/pattern_steps.hpp"

#include <algorithm>
#include <vector>

#include <rowcall/values/characters.hpp>

#include "value/text.hpp"

namespace rowcall::expr {
namespace {

namespace chars = detail::chars;
using Kind = PatternStep::Kind;

/// Backtracks, but remembers what failed, so that no step is tried at one place more than a few times.
class Matcher {
 public:
  Matcher(std::span<const PatternStep> steps, std::span<const Capture> captures, std::string_view text,
          std::span<Span> found)
      : steps_(steps), captures_(captures), origin_(text.data()), text_(chars::trim_blanks(text)), found_(found) {}

  /// Do the steps from `step` on match the text from `at` on?
  bool matches(std::size_t step, std::size_t at) {
    for (; step < steps_.size(); ++step) {
      if (steps_[step].is_wild()) return matches_wild(step, at);
      if (steps_[step].is_typed()) return matches_typed(step, past_blanks(at));
      if (!(steps_[step].kind == Kind::literal ? take_literal(steps_[step].folded, at) : take_blanks(at))) return false;
    }
    return at == text_.size();
  }

 private:
  /// Plain lines fail less often than this, and so allocate nothing.
  static constexpr std::size_t forgotten_failures = 8;

  struct Failures {
    std::size_t ends_from = SIZE_MAX;  ///< A wild step cannot end here or later.
    std::vector<bool> starts;          ///< A typed step cannot start at these places.
  };

  /// A blank outside the text, also just before it, where the index has wrapped.
  char byte(std::size_t at) const { return at < text_.size() ? text_[at] : ' '; }
  bool digit(std::size_t at) const { return chars::is_digit(byte(at)); }
  bool blank(std::size_t at) const { return chars::is_blank(byte(at)); }

  std::size_t past_blanks(std::size_t at) const {
    while (at < text_.size() && chars::is_blank(text_[at])) ++at;
    return at;
  }

  /// The run may be one that the step before has taken, or one that was trimmed from the text.
  bool take_blanks(std::size_t& at) const {
    at = past_blanks(at);
    return at == text_.size() || blank(at - 1);
  }

  bool take_literal(const std::u32string& folded, std::size_t& at) const {
    for (const char32_t wanted : folded) {
      if (at == text_.size()) return false;
      if (wanted < 0x80) {
        if (chars::lower(text_[at++]) != static_cast<char>(wanted)) return false;
      } else {
        const auto [code, size] = detail::first_character(text_.substr(at));
        if (size == 0 || detail::fold_case(code) != wanted) return false;
        at += size;
      }
    }
    return true;
  }

  /// A cheap look at one byte, which rules out most places.
  bool may_start(std::size_t step, std::size_t at) const {
    if (step == steps_.size()) return at == text_.size();
    if (steps_[step].kind == Kind::blanks) return blank(at) || blank(at - 1);
    if (steps_[step].kind != Kind::literal) return !chars::continues_character(byte(at));
    const char32_t first = steps_[step].folded.front();
    return first < 0x80 ? chars::lower(byte(at)) == static_cast<char>(first) : !chars::is_ascii(byte(at));
  }

  bool capture(std::size_t step, std::string_view value) {
    const auto begin = static_cast<std::uint32_t>(value.data() - origin_);
    found_[steps_[step].capture] = {begin, begin + static_cast<std::uint32_t>(value.size())};
    return true;
  }

  /// Counts a failure, and says whether to note it in `failures_`.
  bool remembers_failure() {
    if (++failure_count_ > forgotten_failures) failures_.resize(steps_.size());
    return !failures_.empty();
  }

  bool matches_wild(std::size_t step, std::size_t at) {
    const bool captures = steps_[step].kind == Kind::text;
    if (captures) at = past_blanks(at);
    const std::size_t least = at + (captures ? 1 : 0);
    const std::size_t limit = std::min(text_.size() + 1, failures_.empty() ? SIZE_MAX : failures_[step].ends_from);
    for (std::size_t end = step + 1 == steps_.size() ? std::max(least, text_.size()) : least; end < limit; ++end) {
      const bool inside_blanks = end > least && blank(end) && blank(end - 1);
      if (inside_blanks || !may_start(step + 1, end) || !matches(step + 1, end)) continue;
      return !captures || capture(step, chars::trim_blanks(text_.substr(at, end - at)));
    }
    if (remembers_failure()) failures_[step].ends_from = std::min(failures_[step].ends_from, least);
    return false;
  }

  bool matches_typed(std::size_t step, std::size_t at) {
    if (at == text_.size() || !steps_[step].holds.has(text_[at]) || starts_inside_value(step, at)) return false;
    if (!failures_.empty() && !failures_[step].starts.empty() && failures_[step].starts[at]) return false;
    if (matches_longest_value(step, at)) return true;
    if (remembers_failure()) {
      failures_[step].starts.resize(text_.size());
      failures_[step].starts[at] = true;
    }
    return false;
  }

  /// A wild step must not hide the front of a value: `12.5` does not hold the int 5, nor `25:30` the time 5:30.
  bool starts_inside_value(std::size_t step, std::size_t at) const {
    if (steps_[step].kind != Kind::number) return digit(at - 1) && digit(at) && !digit(at + 1) && after_wild(step);
    const char before = byte(at - 1);
    const bool after_mark = before == '.' || before == ',' || before == '\'';
    return (digit(at - 1) || (after_mark && digit(at - 2))) && after_wild(step);
  }

  bool after_wild(std::size_t step) const { return step > 0 && steps_[step - 1].is_wild(); }

  /// Would the value's last byte be better read as the start of what follows?
  bool ends_badly(std::size_t step, std::size_t end) const {
    if (blank(end - 1)) return true;
    if (steps_[step].kind != Kind::number) return digit(end) && digit(end - 1) && !digit(end - 2);
    // A trailing sign or point stands before a gap: in `1--2`, `1-2` and `12-a` the first number is not negative.
    const char last = byte(end - 1);
    const char next = chars::lower(byte(end));
    const bool joined = next == last || digit(end) || (next >= 'a' && next <= 'z');
    const bool spelled_out = step + 1 < steps_.size() && steps_[step + 1].kind == Kind::literal && next != last;
    return (last == '-' || last == '+' || last == '.') && joined && !spelled_out;
  }

  bool matches_longest_value(std::size_t step, std::size_t at) {
    const detail::Reading& reading = captures_[steps_[step].capture].reading;
    const bool before_wild = step + 1 < steps_.size() && steps_[step + 1].is_wild();
    const std::size_t limit = std::min(text_.size(), at + max_typed_capture_bytes);
    std::size_t end = at;
    while (end < limit && steps_[step].holds.has(text_[end])) ++end;
    for (; end > at; --end) {
      if (ends_badly(step, end)) continue;
      const std::size_t next = past_blanks(end);
      if (!may_start(step + 1, next)) continue;
      const std::string_view value = text_.substr(at, end - at);
      const Misread why = detail::try_reading(reading, value);
      if (why == Misread::none && before_wild && steps_[step].kind == Kind::number && digit(end)) return false;
      if (why == Misread::none && matches(step + 1, next)) return capture(step, chars::trim_spaces(value));
      // Nor may a wild step hide the back of a value, whether or not all of it can be read.
      const bool faulty = why != Misread::malformed && why != Misread::unwanted_time && digit(end - 1);
      if (before_wild && (why == Misread::none || faulty)) return false;
    }
    return false;
  }

  std::span<const PatternStep> steps_;
  std::span<const Capture> captures_;
  const char* origin_;
  std::string_view text_;
  std::span<Span> found_;
  std::size_t failure_count_ = 0;
  std::vector<Failures> failures_;  ///< For each step; empty at first.
};

}  // namespace

bool match_steps(std::span<const PatternStep> steps, std::span<const Capture> captures, std::string_view text,
                 std::span<Span> found) {
  return Matcher{steps, captures, text, found}.matches(0, 0);
}

}  // namespace rowcall::expr
