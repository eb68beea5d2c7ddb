// Stated formats of dates and times: `%Y %y %m %d %j %b %H %I %p %M %S %f %z`, `%%`, and literal text.
#pragma once

#include <cstddef>
#include <string_view>

#include <rowcall/types.hpp>
#include <rowcall/values/characters.hpp>
#include <rowcall/values/moment.hpp>

namespace rowcall {

struct FormatInfo {
  std::string_view error{};    ///< Empty if the format is sound. Only then does the rest hold.
  Type type = Type::date;      ///< `date`, `time` or `datetime`.
  bool needs_century = false;  ///< It has `%y`.
  bool has_offset = false;     ///< It has `%z`, so that its values are UTC.
};

namespace detail {

constexpr bool is_numeric_directive(char letter) {
  return letter != 'b' && letter != 'p' && letter != 'z' && letter != '%';
}

/// Does what `format` matches start with a digit?
constexpr bool wants_digit(std::string_view format) {
  return chars::starts_with_digit(format) || (format.size() > 1 && format[0] == '%' && is_numeric_directive(format[1]));
}

/// The directives of one format.
class Directives {
 public:
  static constexpr std::string_view known = "YymdjbHIpMSfz";

  constexpr void add(char letter) { seen_ |= 1U << known.find(letter); }

  constexpr bool any(std::string_view letters) const {
    unsigned wanted = 0;
    for (const char letter : letters) wanted |= 1U << known.find(letter);
    return (seen_ & wanted) != 0;
  }

  /// Why they do not make one date or time; empty if they do.
  constexpr std::string_view conflict() const {
    if (seen_ == 0) return "it has no directive, such as %Y or %H";
    if (any("Y") && any("y")) return "it has both %Y and %y";
    if (any("m") && any("b")) return "it has both %m and %b";
    if (any("H") && any("I")) return "it has both %H and %I";
    if (any("j") && any("mbd")) return "%j already gives the month and the day";
    if (any("I") != any("p")) return "%I and %p need each other";
    if (any("M") && !any("HI")) return "%M (minutes) needs an hour, %H or %I; the month is %m";
    if (any("mbdj") && !any("Yy")) return "a date needs a year, %Y or %y; minutes are %M";
    if (any("d") && !any("mb")) return "%d needs a month, %m or %b";
    if (any("S") && !any("M")) return "%S needs the minutes, %M";
    if (any("f") && !any("S")) return "%f needs the seconds, %S";
    if (any("Yy") && any("HI") && !any("dj")) return "a date with a time needs a day, %d or %j";
    if (any("z") && !(any("Yy") && any("HI"))) return "%z needs a date and a time";
    return {};
  }

 private:
  unsigned seen_ = 0;
};

/// `apart`: no digit stands on either side, so a leading zero may be left out.
constexpr bool take_directive(std::string_view& text, char letter, bool apart, int century_start, Moment& moment) {
  switch (letter) {
    case 'Y': return take_number(text, 4, 4, moment.year);
    case 'y':
      if (century_start <= 0 || !take_number(text, 2, 2, moment.year)) return false;
      moment.year = century_start + (moment.year + 100 - century_start % 100) % 100;
      return true;
    case 'm': return take_number(text, apart ? 1 : 2, 2, moment.month);
    case 'd': return take_number(text, apart ? 1 : 2, 2, moment.day);
    case 'j': return take_number(text, apart ? 1 : 3, 3, moment.day_of_year);
    case 'b': return take_month_name(text, moment.month);
    case 'H':
    case 'I': return take_number(text, apart ? 1 : 2, 2, moment.hour);
    case 'p': return take_half_of_day(text, moment);
    case 'M': return take_number(text, 2, 2, moment.minute);
    case 'S': return take_number(text, 2, 2, moment.second);
    case 'f': return take_fraction(text, moment);
    case 'z': return take_offset(text, moment);
    case '%': return chars::skip(text, '%');
    default: return false;
  }
}

/// All of `text` is in this format. A run of blanks matches any such run, and the case of letters is ignored.
constexpr bool scan_formatted(std::string_view text, std::string_view format, int century_start, Moment& moment) {
  format = chars::trim_blanks(format);
  bool after_digit = false;
  while (!format.empty()) {
    if (format.size() > 1 && format[0] == '%') {
      const char letter = format[1];
      format.remove_prefix(2);
      if (!take_directive(text, letter, !after_digit && !wants_digit(format), century_start, moment)) return false;
      after_digit = is_numeric_directive(letter);
    } else if (chars::skip_blanks(format)) {
      if (!chars::skip_blanks(text)) return false;
      after_digit = false;
    } else {
      if (!chars::skip_letters(text, format.substr(0, 1))) return false;
      after_digit = chars::is_digit(format[0]);
      format.remove_prefix(1);
    }
  }
  return text.empty();
}

}  // namespace detail

/// Checks a format, and tells what it reads. A date may stop at the year or month, and is then its first day.
constexpr FormatInfo inspect_format(std::string_view format) {
  detail::Directives seen;
  for (std::size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') continue;
    const std::string_view letter = format.substr(++at, 1);
    if (letter == "%") continue;
    if (letter.empty() || detail::Directives::known.find(letter[0]) == std::string_view::npos) {
      return {"it has an unknown directive; the known ones are %Y %y %m %d %j %b %H %I %p %M %S %f %z and %%"};
    }
    if (seen.any(letter)) return {"it has a directive twice; the month is %m, and minutes are %M"};
    if (letter == "f" && detail::wants_digit(format.substr(at + 1))) return {"digits cannot follow %f"};
    seen.add(letter[0]);
  }
  const Type type = !seen.any("HI") ? Type::date : seen.any("Yy") ? Type::datetime : Type::time;
  return {seen.conflict(), type, seen.any("y"), seen.any("z")};
}

}  // namespace rowcall
