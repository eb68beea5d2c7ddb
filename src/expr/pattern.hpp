// A pattern: literal text with typed captures, for whole lines and file names.
//
// `{{`, `}}` and `{*}` are a literal brace and star. Text captures and `*` take as little as they can, typed captures
// as much. A number gives up a mark that the pattern uses as a separator beside it, as in `END,{rows:int},{sum:int}`.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/types.hpp>

#include "value/reading.hpp"

namespace rowcall::expr {

struct Capture {
  std::string name;
  detail::Reading reading;
};

class Pattern {
 public:
  /// `defaults` gives the layout's number marks and century. Throws `SourceError`.
  Pattern(std::string_view source, const detail::Reading& defaults);

  const std::string& source() const;
  const std::vector<Capture>& captures() const;

  /// ASCII in lower case, with no blank, that every match starts with after its leading blanks. May be empty.
  std::string_view prefix() const;

  /// Does all of `text`, less the blanks around it, have this shape? If so, `found` has each capture's place in it:
  /// trimmed, not empty, and readable by its `reading`.
  bool match(std::string_view text, std::span<Span> found) const;

 private:
  struct Program;
  std::shared_ptr<const Program> program_;
};

}  // namespace rowcall::expr
