#include "draft/infer/line_pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>

#include "draft/infer/words.hpp"
#include "draft/names.hpp"

namespace rowcall::detail::infer {
namespace {

/// Well inside the limit on a pattern's steps. A `*` matches the rest.
constexpr std::size_t most_words = 40;

/// As the engine sees it when it matches.
std::string_view bare(std::string_view line, std::string_view delimiter) {
  do {
    line = chars::trim_blanks(line);
  } while (!delimiter.empty() && chars::skip_last(line, delimiter));
  return line;
}

void add_literal(std::string& pattern, std::string_view text) {
  for (const char c : text) {
    if (c == '*') {
      pattern += "{*}";
    } else if (!chars::is_blank(c)) {
      pattern.append(c == '{' || c == '}' ? 2 : 1, c);
    } else if (!pattern.ends_with(' ')) {
      pattern += ' ';
    }
  }
}

/// Up to a blank or a delimiter, or that itself.
std::string_view take_word(std::string_view& line, std::string_view delimiter) {
  const auto at_delimiter = [&](std::size_t at) {
    return !delimiter.empty() && line.substr(at).starts_with(delimiter);
  };
  std::size_t size = 0;
  if (line.front() == '"') size = line.find('"', 1) == std::string_view::npos ? 0 : line.find('"', 1);
  if (has_letter(line.substr(0, size))) size = 0;
  while (size < line.size() && !chars::is_blank(line[size]) && !at_delimiter(size)) ++size;
  if (size == 0) size = at_delimiter(0) ? delimiter.size() : std::min(line.find_first_not_of(" \t"), line.size());
  const std::string_view word = line.substr(0, size);
  line.remove_prefix(size);
  return word;
}

/// The part of a word that changes from file to file: `5` in `rows=5,` and in a line that starts `TRL5`.
std::string_view value_in(std::string_view word, bool starts_line) {
  while (word.front() == '"' || word.front() == '[' || (word.front() == '(' && !decode_float(word)))
    word.remove_prefix(1);
  const std::size_t letters = leading_letters(word);
  if (letters > 0 && (word[letters] == '=' || word[letters] == ':')) {
    word.remove_prefix(letters + 1);
  } else if (starts_line && is_digits(word.substr(letters))) {
    word.remove_prefix(letters);
  }
  while (contains("\",;:.]", word.substr(word.size() - 1)) || (word.back() == ')' && word.front() != '(')) {
    word.remove_suffix(1);
  }
  return word;
}

/// `label` is the words before it, and `rest` the line after it.
std::string_view capture_label(std::string_view value, std::string_view label, std::string_view rest) {
  if (decode_time(value)) return "time";
  if (decode_date(value)) return "date";
  if (!is_figure(value)) return "text";
  if (has_letter(label)) return label;
  rest = chars::trim_blanks(rest);
  return rest.substr(0, leading_letters(rest));
}

}  // namespace

std::string literal_pattern(std::string_view line, std::string_view delimiter) {
  std::string pattern;
  line = bare(line, delimiter);
  for (std::size_t words = 0; !line.empty(); ++words) {
    if (words == 2 * most_words) return pattern + '*';
    add_literal(pattern, take_word(line, {}));
  }
  return pattern;
}

LinePattern pattern_of(std::string_view line, std::string_view delimiter, bool is_known) {
  LinePattern pattern;
  const auto add_words = [&](std::string_view text) {
    add_literal(pattern.text, text);
    add_literal(pattern.shape, to_lower(text));
  };
  UniqueNames names;
  std::string label;
  std::string_view rest = bare(line, delimiter);
  for (std::size_t words = 0; !rest.empty() && words < most_words; ++words) {
    const std::string_view word = take_word(rest, delimiter);
    if (!has_digit(word)) {
      add_words(word);
      label += word;
      continue;
    }
    const std::string_view value = value_in(word, words == 0);
    const std::string_view before{word.data(), value.data()};
    add_words(before);
    label += before;
    pattern.text += fmt::format("{{{}}}", names.take(capture_label(value, label, rest), "number"));
    pattern.shape += "{}";
    pattern.has_captures = true;
    add_words(word.substr(before.size() + value.size()));
    label.clear();
  }
  if (!rest.empty()) pattern.text += '*';
  if (is_known || has_letter(pattern.shape)) return pattern;
  return {literal_pattern(line, delimiter), literal_pattern(line, delimiter), false};
}

}  // namespace rowcall::detail::infer
