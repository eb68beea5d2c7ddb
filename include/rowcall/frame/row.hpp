// One delimited row, a byte at a time. The framer comes here for whatever its masks cannot vouch for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/frame/buffer.hpp>
#include <rowcall/frame/lines.hpp>

namespace rowcall {

struct Dialect {
  std::string delimiter = ",";
  std::optional<char> quote = '"';
  std::optional<char> escape{};  ///< Empty: a quote is doubled.
  bool multiline = true;
  /// A quoted line break is taken for two stray quotes if its first and last lines each have one of these widths.
  std::vector<std::uint32_t> row_widths{};
  std::uint32_t any_width_up_to = 0;  ///< Likewise, for rows whose width varies.
  std::string comment{};              ///< Quotes mean nothing on a line that starts with this.
};

enum class QuoteFault : std::uint8_t { none, unclosed, text_after, stray_pair };

namespace detail {

struct CarefulRow {
  bool complete = false;
  std::uint32_t end = 0;
  std::uint32_t breaks = 0;  ///< Line ends inside it.
  QuoteFault fault = QuoteFault::none;
  std::uint32_t quote = 0;  ///< The opening quote at fault.
  std::uint32_t reach = 0;  ///< How far it took to tell.
};

inline bool is_comment(std::string_view text, std::uint32_t begin, std::string_view comment) {
  return !comment.empty() && text.substr(begin).starts_with(comment);
}

inline std::uint32_t count_line_ends(std::string_view text, Span span) {
  std::uint32_t count = 0;
  for (std::uint32_t at = span.begin; (at = find_line_end(text.substr(0, span.end), at)) < span.end; ++count) {
    at = after_line_end(text, at, Ending::file);
  }
  return count;
}

class RowReader {
 public:
  RowReader(std::string_view text, Ending ending, const Dialect& dialect)
      : text_(text), size_(static_cast<std::uint32_t>(text.size())), ending_(ending), dialect_(dialect) {}

  /// Adds the end of each field to `ends`, up to any fault; none if the row is incomplete.
  CarefulRow read(std::uint32_t begin, bool multiline, Buffer<std::uint32_t>& ends) const {
    const std::size_t first = ends.size();
    CarefulRow row = read_fields(begin, multiline, ends);
    row.complete = row.reach < size_ || ending_ == Ending::file;
    if (!row.complete) ends.truncate(first);
    return row;
  }

  /// Is the quoted `value`, which is field `index` and holds line ends from `breaks.begin` to `breaks.end`, rather
  /// two stray quotes?
  bool is_stray_pair(Span value, Span breaks, std::uint32_t index) const {
    if ((dialect_.row_widths.empty() && dialect_.any_width_up_to == 0) ||
        !is_row_width(index + 1 + delimiters_in({value.begin, breaks.begin}))) {
      return false;
    }
    std::uint32_t width = 1 + delimiters_in({breaks.end, value.end});
    bool quoted = false;
    for (std::uint32_t at = value.end; at < size_ && !is_line_end(text_[at]); ++at) {
      quoted ^= text_[at] == dialect_.quote;
      if (quoted || !delimiter_at(at)) continue;
      ++width;
      at += static_cast<std::uint32_t>(dialect_.delimiter.size()) - 1;
    }
    return is_row_width(width);
  }

 private:
  bool delimiter_at(std::uint32_t at) const {
    return text_[at] == dialect_.delimiter[0] && text_.substr(at).starts_with(dialect_.delimiter);
  }
  bool ends_field(std::uint32_t at) const { return at == size_ || is_line_end(text_[at]) || delimiter_at(at); }
  bool is_row_width(std::uint32_t width) const {
    return width >= 2 && (width <= dialect_.any_width_up_to ||
                          std::ranges::find(dialect_.row_widths, width) != dialect_.row_widths.end());
  }

  std::uint32_t delimiters_in(Span span) const {
    const std::string_view part = span.in(text_.data());
    if (dialect_.delimiter.size() == 1)
      return static_cast<std::uint32_t>(std::ranges::count(part, dialect_.delimiter[0]));
    std::uint32_t count = 0;
    for (std::size_t at = 0; (at = part.find(dialect_.delimiter, at)) != std::string_view::npos; ++count) {
      at += dialect_.delimiter.size();
    }
    return count;
  }

  std::uint32_t after_padding(std::uint32_t at) const {
    while (at < size_ && chars::is_blank(text_[at]) && !delimiter_at(at)) ++at;
    return at;
  }

  /// The quote that closes the one at `open`; else the line end that it may not cross, or the text's size.
  std::uint32_t find_close(std::uint32_t open, bool multiline) const {
    std::uint32_t at = open + 1;
    for (; at < size_ && (multiline || !is_line_end(text_[at])); ++at) {
      const bool more = at + 1 < size_;
      if (text_[at] == dialect_.escape) {
        if (more && !is_line_end(text_[at + 1])) ++at;
      } else if (text_[at] == dialect_.quote) {
        if (dialect_.escape || !more || text_[at + 1] != dialect_.quote) break;
        ++at;
      }
    }
    return at;
  }

  CarefulRow read_fields(std::uint32_t begin, bool multiline, Buffer<std::uint32_t>& ends) const {
    CarefulRow row;
    const bool quoting = dialect_.quote && !is_comment(text_, begin, dialect_.comment);
    for (std::uint32_t at = begin, index = 0;; ++index) {
      at = after_padding(at);
      if (quoting && at < size_ && text_[at] == dialect_.quote) {
        at = read_quoted(at, index, multiline, row);
        if (row.fault != QuoteFault::none) return row;
      }
      while (!ends_field(at)) ++at;
      ends.push_back(at);
      if (at == size_ || is_line_end(text_[at])) {
        row.end = row.reach = at;
        return row;
      }
      at += static_cast<std::uint32_t>(dialect_.delimiter.size());
    }
  }

  /// Gives the field's end, or sets the row's fault.
  std::uint32_t read_quoted(std::uint32_t open, std::uint32_t index, bool multiline, CarefulRow& row) const {
    const std::uint32_t close = find_close(open, multiline);
    const bool closed = close < size_ && text_[close] == dialect_.quote;
    const std::uint32_t end = closed ? after_padding(close + 1) : close;
    const std::uint32_t first_break = find_line_end(text_.substr(0, close), open);
    if (!closed) {
      row.fault = QuoteFault::unclosed;
    } else if (!ends_field(end)) {
      row.fault = first_break < close ? QuoteFault::unclosed : QuoteFault::text_after;
    } else if (first_break < close) {
      const Span breaks{first_break, static_cast<std::uint32_t>(text_.find_last_of("\r\n", close)) + 1};
      if (is_stray_pair({open, end}, breaks, index)) {
        row.fault = QuoteFault::stray_pair;
      } else {
        row.breaks += count_line_ends(text_, breaks);
      }
    }
    if (row.fault != QuoteFault::none) {
      row.quote = open;
      row.end = find_line_end(text_, open);
      row.reach = find_line_end(text_, end);
    }
    return end;
  }

  std::string_view text_;
  std::uint32_t size_;
  Ending ending_;
  const Dialect& dialect_;
};

}  // namespace detail

/// The text of a field as it stands between its delimiters: without the blanks around it, its quotes and escapes.
inline std::string unquote(std::string_view field, const Dialect& dialect) {
  field = detail::without_padding(field.data(), {0, static_cast<std::uint32_t>(field.size())}).in(field.data());
  if (field.size() < 2 || field.front() != dialect.quote) return std::string{field};
  const char escape = dialect.escape.value_or(field.front());
  std::string text;
  for (std::size_t at = 1; at + 1 < field.size(); ++at) text += field[field[at] == escape ? ++at : at];
  return text;
}

}  // namespace rowcall
