#include "scan/framers.hpp"

#include "scan/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scan/framers.cpp"
#include <hwy/foreach_target.h>

#include "scan/scanner-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rowcall::scan::HWY_NAMESPACE {

HWY_FLATTEN void lines(std::string_view text, Ending ending, Frames& frames) {
  frame_lines<Scanner>(text, ending, frames);
}

HWY_FLATTEN void delimited(std::string_view text, Ending ending, const Dialect& dialect, DelimitedFrames& frames,
                           std::uint32_t single_lines_until) {
  frame_delimited<Scanner>(text, ending, dialect, frames, single_lines_until);
}

HWY_FLATTEN void sets(std::string_view text, const Frames& plain, Ending ending, const SetSyntax& syntax,
                      SetFrames& frames) {
  frame_sets<Scanner>(text, plain, ending, syntax, frames);
}

HWY_FLATTEN void character_starts(std::string_view text, CharacterStarts& starts) {
  find_character_starts<Scanner>(text, starts);
}

HWY_FLATTEN void characters_after(const CharacterStarts& starts, const std::uint32_t* from,
                                  const std::uint32_t* line_ends, std::size_t count, std::uint32_t chars,
                                  std::uint32_t* to) {
  skip_characters<Scanner>(starts, from, line_ends, count, chars, to);
}

HWY_FLATTEN bool is_ascii(std::string_view text) {
  constexpr std::size_t stride = 512;
  for (; !text.empty(); text.remove_prefix(std::min(stride, text.size()))) {
    char all = 0;
    for (const char byte : text.substr(0, stride)) all = static_cast<char>(all | byte);
    if (!detail::chars::is_ascii(all)) return false;
  }
  return true;
}

HWY_FLATTEN void by_length(std::string_view text, Ending ending, std::uint32_t length, const CharacterStarts* starts,
                           Frames& frames) {
  frame_by_length<Scanner>(text, ending, length, starts, frames);
}

}  // namespace rowcall::scan::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowcall::scan {

HWY_EXPORT(lines);
void lines(std::string_view text, Ending ending, Frames& frames) { HWY_DYNAMIC_DISPATCH(lines)(text, ending, frames); }

HWY_EXPORT(delimited);
void delimited(std::string_view text, Ending ending, const Dialect& dialect, DelimitedFrames& frames,
               std::uint32_t single_lines_until) {
  HWY_DYNAMIC_DISPATCH(delimited)(text, ending, dialect, frames, single_lines_until);
}

HWY_EXPORT(sets);
void sets(std::string_view text, const Frames& plain, Ending ending, const SetSyntax& syntax, SetFrames& frames) {
  HWY_DYNAMIC_DISPATCH(sets)(text, plain, ending, syntax, frames);
}

HWY_EXPORT(character_starts);
void character_starts(std::string_view text, CharacterStarts& starts) {
  HWY_DYNAMIC_DISPATCH(character_starts)(text, starts);
}

HWY_EXPORT(characters_after);
void characters_after(const CharacterStarts& starts, const std::uint32_t* from, const std::uint32_t* line_ends,
                      std::size_t count, std::uint32_t chars, std::uint32_t* to) {
  HWY_DYNAMIC_DISPATCH(characters_after)(starts, from, line_ends, count, chars, to);
}

HWY_EXPORT(is_ascii);
bool is_ascii(std::string_view text) { return HWY_DYNAMIC_DISPATCH(is_ascii)(text); }

HWY_EXPORT(by_length);
void by_length(std::string_view text, Ending ending, std::uint32_t length, const CharacterStarts* starts,
               Frames& frames) {
  HWY_DYNAMIC_DISPATCH(by_length)(text, ending, length, starts, frames);
}

}  // namespace rowcall::scan
#endif
