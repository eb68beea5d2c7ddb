// Splitting a delimited row into its values.
#include <algorithm>

#include "file.hpp"

namespace rowcall::reference {
namespace {

class Splitter {
 public:
  Splitter(const File& file, std::size_t line, bool multiline, bool heed_strays)
      : file_(file),
        spec_(file.plan.spec),
        text_(file.document.text),
        multiline_(multiline),
        heed_strays_(heed_strays),
        row_{line, line} {}

  Split split() {
    for (std::size_t at = file_.begin(row_);; at += file_.delimiter.size()) {
      const std::size_t start = after_blanks(at);
      const bool opens = start < file_.end(row_) && text_[start] == spec_.quote;
      const Place end = opens ? read_quoted(at, start) : read_plain(at);
      if (!end) row_.fail(Code::quote, {}, start);
      if (!end || end == file_.end(row_)) break;
      at = *end;
    }
    return {row_, std::max(reach_, file_.end(row_)) - file_.begin(row_)};
  }

 private:
  bool at_delimiter(std::size_t at) const { return text_.substr(at).starts_with(file_.delimiter); }
  bool at_line_end(std::size_t at) const { return at == text_.size() || text_[at] == '\r' || text_[at] == '\n'; }

  std::size_t after_blanks(std::size_t at) const {
    while (at < text_.size() && is_blank(text_.substr(at, 1)) && !at_delimiter(at)) ++at;
    return at;
  }

  std::size_t read_plain(std::size_t begin) {
    std::size_t end = begin;
    while (!at_line_end(end) && !at_delimiter(end)) ++end;
    row_.pieces.push_back({std::string{text_.substr(begin, end - begin)}, false, begin});
    return end;
  }

  /// Gives the value's end, or nothing if its quote does not close there.
  Place read_quoted(std::size_t begin, std::size_t quote) {
    const std::size_t bound = multiline_ ? text_.size() : file_.end(row_);
    std::string value;
    std::size_t at = quote + 1;
    for (; at < bound; value += text_[at++]) {
      const bool doubled = !spec_.escape && text_[at] == spec_.quote && text_.substr(at + 1).starts_with(text_[at]);
      if (doubled || (text_[at] == spec_.escape && at + 1 < bound)) {
        ++at;
      } else if (text_[at] == spec_.quote) {
        break;
      }
    }
    reach_ = std::min(text_.find_first_of("\r\n", at), text_.size());
    if (at == bound) return {};
    const std::size_t end = after_blanks(at + 1);
    if (!at_line_end(end) && !at_delimiter(end)) return {};
    const std::size_t closing_line = file_.document.line_at(at);
    if (closing_line != row_.last && heed_strays_ && !spec_.multiline && are_stray(quote, end)) return {};
    row_.last = closing_line;
    row_.pieces.push_back({value, true, begin});
    return end;
  }

  /// Would the first and last lines of this value each be a row, if its two quotes were text?
  bool are_stray(std::size_t quote, std::size_t end) const {
    const Line& closing = file_.document.lines[file_.document.line_at(end - 1)];
    return is_row_width(row_.pieces.size() + 1 + delimiters(quote, file_.end(row_), false)) &&
           is_row_width(1 + delimiters(closing.begin, end, false) + delimiters(end, closing.end, true));
  }

  std::size_t delimiters(std::size_t begin, std::size_t end, bool heed_quotes) const {
    std::size_t count = 0;
    bool quoted = false;
    for (std::size_t at = begin; at < end; ++at) {
      if (heed_quotes && text_[at] == spec_.quote) quoted = !quoted;
      if (quoted || !at_delimiter(at)) continue;
      ++count;
      at += file_.delimiter.size() - 1;
    }
    return count;
  }

  bool is_row_width(std::size_t width) const {
    for (std::size_t type = 0; width >= 2 && type < file_.plan.spec.records.size(); ++type) {
      const RecordPlan& plan = file_.plan.records[type];
      if (plan.pattern || !plan.table) continue;
      if (plan.slides && plan.header == Header::none) return true;
      if (plan.ragged ? width <= file_.width_of(type) : width == file_.width_of(type)) return true;
    }
    return false;
  }

  const File& file_;
  const LayoutSpec& spec_;
  std::string_view text_;
  bool multiline_;
  bool heed_strays_;
  Record row_;
  std::size_t reach_ = 0;  // The end of the line where the last search for a closing quote stopped.
};

}  // namespace

Split split_row(const File& file, std::size_t line, bool multiline, bool heed_strays) {
  return Splitter{file, line, multiline, heed_strays}.split();
}

}  // namespace rowcall::reference
