#include "expr/pattern_grammar.hpp"

#include <boost/spirit/home/x3.hpp>

#include "expr/syntax.hpp"
#include "value/text.hpp"

namespace rowcall::expr {

std::vector<PatternPiece> parse_pattern(std::string_view source) {
  namespace x3 = boost::spirit::x3;
  using Kind = PatternPiece::Kind;

  std::vector<PatternPiece> pieces;
  const auto continued = [&](Kind kind) -> PatternPiece& {
    if (pieces.empty() || pieces.back().kind != kind) pieces.push_back({kind});
    return pieces.back();
  };
  const auto matched = [](auto& context) { return std::string(x3::_attr(context).begin(), x3::_attr(context).end()); };
  const auto on_character = [&](auto& context) { continued(Kind::literal).text += x3::_attr(context); };
  const auto on_blank = [&] { continued(Kind::blanks); };
  const auto on_star = [&] { continued(Kind::star); };
  const auto on_name = [&](auto& context) { pieces.push_back({Kind::capture, matched(context)}); };
  const auto on_type = [&](auto& context) { pieces.back().type = matched(context); };

  const auto inside = x3::char_ - '{' - '}';
  const auto escape = ('{' >> x3::char_('{')[on_character]) | ('}' >> x3::char_('}')[on_character]) |
                      (&x3::lit("{*}") >> '{' >> x3::char_[on_character] >> '}');
  const auto capture = '{' >> x3::raw[+(inside - ':')][on_name] >> -(':' >> x3::raw[+inside][on_type]) >> '}';
  const auto piece = escape | capture | (x3::lit(' ') | '\t')[on_blank] | x3::lit('*')[on_star] | inside[on_character];

  const char* next = source.data();
  const char* const end = next + source.size();
  x3::parse(next, end, *piece);
  if (next == end) return pieces;
  const std::string rest = detail::in_quotes({next, end});
  if (*next == '}') throw SourceError("nothing opens the brace at " + rest + "; a literal one is written }}");
  throw SourceError("expected {name} or {name:type}, found " + rest + "; a literal brace is written {{");
}

}  // namespace rowcall::expr
