#include "engine/long_record.hpp"

#include <algorithm>
#include <cstdint>

namespace rowcall::detail {
namespace {

constexpr std::string_view line_ends = "\r\n";

/// With the line ends that only more text can make sense of.
std::string_view last_line_of(std::string_view text) {
  const std::size_t end = text.substr(0, text.find_last_not_of('\r') + 1).find_last_of(line_ends);
  return text.substr(end + 1);
}

}  // namespace

LongRecord::LongRecord(const Setup& setup, std::string_view start)
    : setup_(setup),
      spanned_(setup.unended == 0U && start.size() > 2 * UINT16_MAX + setup.spec().footer_bytes),
      last_line_(last_line_of(start)) {
  const Dialect& dialect = setup.dialect;
  if (setup.spec().format != Format::delimited || !dialect.quote || dialect.escape || !dialect.multiline) return;
  Buffer<std::uint32_t> ends;
  const CarefulRow row = RowReader(start, Ending::unknown, dialect).read(0, true, ends);
  in_quotes_ = !row.complete && row.fault == QuoteFault::unclosed && !may_close_quote(start.substr(row.quote + 1));
}

bool LongRecord::may_close_quote(std::string_view text) const {
  for (std::size_t at = 0; (at = text.find(*setup_.dialect.quote, at)) != std::string_view::npos; at += 2) {
    if (at + 1 == text.size() || text[at + 1] != text[at]) return true;
  }
  return false;
}

bool LongRecord::may_end_set(std::string_view text) const {
  const SetSyntax& syntax = setup_.set_syntax;
  for (std::uint32_t at = 0, end = 0; (end = find_line_end(text, at)) < text.size();
       at = after_line_end(text, end, Ending::file)) {
    const std::string_view line = text.substr(at, end - at);
    if (chars::trim_blanks(line).empty() || syntax.separates_sets(line) || syntax.has_key(line, syntax.set_start) ||
        syntax.has_key(line, syntax.set_end) || (syntax.stands_alone && syntax.stands_alone(line))) {
      return true;
    }
  }
  return false;
}

bool LongRecord::may_end_in(std::string_view piece) {
  if (spanned_) return false;
  if (in_quotes_) return may_close_quote(piece);
  // The first bytes of a line may settle the record above it.
  const bool starts_line = last_line_.size() < least_bytes && (setup_.joins || setup_.has_last);
  const bool ends_line = last_line_.ends_with('\r') || piece.find_first_of(line_ends) != std::string_view::npos;
  last_line_ += piece;
  if (setup_.unended || starts_line) return true;
  if (!ends_line) return false;
  if (setup_.spec().format != Format::keyvalue || setup_.joins || may_end_set(last_line_)) return true;
  last_line_ = std::string{last_line_of(last_line_)};
  return false;
}

}  // namespace rowcall::detail
