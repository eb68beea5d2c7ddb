// Splitting a delimited row into its values.
#include <algorithm>

#include "file.hpp"

namespace rowcall::reference {
namespace {

class Splitter {
 public:
  Splitter(const File& file, std::size_t line, std::string_view delimiter)
      : file_(file), spec_(file.plan.spec), text_(file.document.text), delimiter_(delimiter), row_{line, line} {}

  std::optional<Record> split() {
    for (std::size_t at = file_.begin(row_);; at += delimiter_.size()) {
      const std::size_t start = after_blanks(at);
      const bool opens = !row_.fault && start < file_.end(row_) && text_[start] == spec_.quote;
      const auto closed = opens ? read_quoted(at, start) : std::nullopt;
      if (opens && !closed) row_.fail(Code::quote);
      at = closed ? *closed : read_plain(at);
      if (at == file_.end(row_)) break;
    }
    if (std::max(furthest_, file_.end(row_)) - file_.begin(row_) > spec_.max_record_bytes) return {};
    return row_;
  }

 private:
  bool at_delimiter(std::size_t at) const { return text_.substr(at).starts_with(delimiter_); }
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
  std::optional<std::size_t> read_quoted(std::size_t begin, std::size_t quote) {
    const std::size_t bound = spec_.multiline == false ? file_.end(row_) : text_.size();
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
    furthest_ = at;
    if (at == bound) return {};
    const std::size_t end = after_blanks(at + 1);
    if (!at_line_end(end) && !at_delimiter(end)) return {};
    std::size_t closing_line = row_.last;
    while (file_.document.lines[closing_line].end < end) ++closing_line;
    const bool in_doubt = closing_line != row_.last && !spec_.multiline;
    if (in_doubt && is_row_by_itself(row_.last) && is_row_by_itself(closing_line)) return {};
    row_.last = closing_line;
    row_.pieces.push_back({value, true, begin});
    return end;
  }

  bool is_row_by_itself(std::size_t line) const {
    std::string_view text = file_.document.line(line);
    std::size_t width = 1;
    for (std::size_t at = 0; (at = text.find(delimiter_, at)) != text.npos; at += delimiter_.size()) ++width;
    if (width < 2) return false;
    if (width == file_.header.size()) return true;
    return std::ranges::any_of(file_.plan.records, [&](const RecordPlan& plan) {
      return !plan.pattern && plan.header == Header::none && plan.extent == width;
    });
  }

  const File& file_;
  const LayoutSpec& spec_;
  std::string_view text_;
  std::string_view delimiter_;
  Record row_;
  std::size_t furthest_ = 0;  // How far the search for a closing quote went.
};

}  // namespace

std::optional<Record> split_row(const File& file, std::size_t line, std::string_view delimiter) {
  return Splitter{file, line, delimiter}.split();
}

}  // namespace rowcall::reference
