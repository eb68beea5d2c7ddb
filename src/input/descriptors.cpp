#include "input/descriptors.hpp"

namespace rowcall::detail {
namespace {

using Step = DescriptorWalk::Step;

/// Follows the words from `from` to the window's end. Each one is taken off `budget`.
std::optional<WordPlace> last_start_from(const RdwSpec& spec, std::string_view window, std::uint32_t from,
                                         std::size_t& budget) {
  constexpr std::size_t convincing_words = 4;
  DescriptorWalk walk(spec, window, {from, 0});
  std::optional<WordPlace> start;
  for (std::size_t words = 0; budget > 0; ++words, --budget) {
    const WordPlace before = walk.place();
    const Step step = walk.next();
    if (step != Step::segment && step != Step::short_word && step != Step::short_data) break;
    if (step != Step::short_word && words > 0 && walk.starts_record()) start = before;
    if (step != Step::segment) return words >= convincing_words ? start : std::nullopt;
    // Much text looks like the word of a huge block, so the first block must be seen to end.
    if (words == 0 && walk.place().block_left > window.size() - walk.place().at) break;
  }
  return {};
}

}  // namespace

bool is_run_of_segments(const RdwSpec& spec, std::string_view bytes) {
  DescriptorWalk walk(spec, bytes, {});
  while (walk.next() == Step::segment) {
  }
  return !bytes.empty() && walk.place().at == bytes.size();
}

bool ends_with_segment(const RdwSpec& spec, std::string_view bytes) {
  for (std::uint32_t from = 0; from < bytes.size(); ++from) {
    DescriptorWalk walk(spec, bytes, {from, 0});
    if (walk.next() == Step::segment && walk.place().at == bytes.size()) return true;
  }
  return false;
}

std::optional<WordPlace> guess_record_start(const RdwSpec& spec, std::string_view window) {
  std::size_t budget = window.size();  // Damage near the end would make every record's start a long, vain walk.
  for (std::uint32_t from = 0; from < window.size() && budget > 0; ++from) {
    if (const auto start = last_start_from(spec, window, from, budget)) return start;
  }
  return {};
}

}  // namespace rowcall::detail
