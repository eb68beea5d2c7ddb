#include "expr/structure_grammar.hpp"

#include <utility>

#include <fmt/format.h>
#include <boost/spirit/home/x3.hpp>

#include "expr/syntax.hpp"
#include "value/text.hpp"

namespace rowcall::expr {
namespace {

namespace x3 = boost::spirit::x3;

/// A stack of the parts read so far, which the grammar's operators join.
class Builder {
 public:
  void mention(std::string name) {
    if (mentions_.size() == max_structure_names) {
      throw SourceError(fmt::format("the structure has more than {} names (max_structure_names)", max_structure_names));
    }
    const MentionSet only = MentionSet{}.set(mentions_.size());
    parts_.push_back({only, only, false});
    mentions_.push_back({std::move(name)});
  }

  void repeat(char how) {
    Part& part = parts_.back();
    if (how != '?') link(part.last, part.first);
    if (how != '+') part.may_be_empty = true;
  }

  void join_in_sequence() {
    const Part right = pop();
    Part& left = parts_.back();
    link(left.last, right.first);
    if (left.may_be_empty) left.first |= right.first;
    left.last = right.may_be_empty ? left.last | right.last : right.last;
    left.may_be_empty = left.may_be_empty && right.may_be_empty;
  }

  void join_as_choice() {
    const Part right = pop();
    Part& left = parts_.back();
    left = {left.first | right.first, left.last | right.last, left.may_be_empty || right.may_be_empty};
  }

  void open() {
    if (++depth_ > max_structure_depth) {
      throw SourceError(
          fmt::format("brackets are nested more than {} deep (max_structure_depth)", max_structure_depth));
    }
  }

  void close() { --depth_; }

  Mentions finish() {
    parts_.push_back({MentionSet{}.set(end_of_file), {}, false});
    join_in_sequence();
    return {std::move(mentions_), parts_.back().first};
  }

 private:
  struct Part {
    MentionSet first;
    MentionSet last;
    bool may_be_empty = false;
  };

  Part pop() {
    const Part top = parts_.back();
    parts_.pop_back();
    return top;
  }

  void link(const MentionSet& from, const MentionSet& to) {
    for (std::size_t i = 0; i < mentions_.size(); ++i) {
      if (from[i]) mentions_[i].next |= to;
    }
  }

  std::vector<Mention> mentions_;
  std::vector<Part> parts_;
  std::size_t depth_ = 0;
};

template <void (Builder::*action)()>
constexpr auto call = [](auto& context) { (x3::get<Builder>(context).*action)(); };
constexpr auto on_name = [](auto& context) { x3::get<Builder>(context).mention(std::move(x3::_attr(context))); };
constexpr auto on_repeat = [](auto& context) { x3::get<Builder>(context).repeat(x3::_attr(context)); };

// A rule's name is what an error says was expected.
constexpr const char* operand = R"(a record's name or "(")";
constexpr x3::rule<struct Choice> choice{operand};
constexpr x3::rule<struct Sequence> sequence{operand};
constexpr x3::rule<struct Name, std::string> name{"a record's name"};
constexpr x3::rule<struct ClosingQuote> closing_quote{"a closing quote"};
constexpr x3::rule<struct ClosingBracket> closing_bracket{R"-(a record's name, "|" or ")")-"};
constexpr x3::rule<struct End> end{R"(a record's name, "|" or the end)"};

const auto space = x3::char_(" \t\r\n");
const auto quoted_character = ('"' >> x3::char_('"')) | ~x3::char_('"');
const auto name_def =
    x3::lexeme[('"' >> *quoted_character >> x3::expect[closing_quote]) | +~x3::char_(" \t\r\n()|?*+\",")];
const auto group = x3::lit('(')[call<&Builder::open>] > choice > closing_bracket;
const auto item = (name[on_name] | group) >> -x3::char_("?*+")[on_repeat];
const auto sequence_def = x3::omit[item >> *x3::omit[item][call<&Builder::join_in_sequence>]];
const auto choice_def = sequence >> *('|' > sequence)[call<&Builder::join_as_choice>];
const auto closing_quote_def = x3::lit('"');
const auto closing_bracket_def = x3::lit(')')[call<&Builder::close>];
const auto end_def = x3::eoi;

BOOST_SPIRIT_DEFINE(choice, sequence, name, closing_quote, closing_bracket, end)

}  // namespace

Mentions parse_structure(std::string_view text) {
  Builder builder;
  const char* next = text.data();
  const char* const last = next + text.size();
  try {
    x3::phrase_parse(next, last, x3::with<Builder>(builder)[x3::expect[choice] > end], space);
  } catch (const x3::expectation_failure<const char*>& failure) {
    next = failure.where();
    x3::parse(next, last, *space);
    const std::string found = next == last ? "the end" : detail::in_quotes({next, last});
    throw SourceError(fmt::format("expected {}, found {}", failure.which(), found));
  }
  return builder.finish();
}

}  // namespace rowcall::expr
