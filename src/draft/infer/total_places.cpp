// The sum of any run of positions follows from the sums of the digits at each, so one pass serves for all runs.
#include "draft/infer/total_places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include <rowcall/values/characters.hpp>

#include "draft/infer/fixed_fields.hpp"
#include "draft/infer/tallies.hpp"

namespace rowcall::detail::infer {
namespace {

constexpr std::size_t most_positions = 1000;
constexpr std::size_t most_batches = 32;
constexpr std::size_t most_places = 8;
constexpr std::uint32_t most_digits = 18;
/// Added for a character that is no digit. No sum of digits reaches it.
constexpr Wide no_digit = Wide{1} << 60U;

struct Batches {
  std::vector<Tallies> tallies;
  std::vector<std::string> trailers;  ///< Their digits, with a blank for anything else.
};

struct Match {
  Span digits;            ///< In the trailer, less the zeros that always lead.
  std::size_t table = 0;  ///< Of a sum, as is `term`.
  std::optional<Span> term{};
};

bool overlap(Span one, Span other) { return one.begin < other.end && other.begin < one.end; }

void add_digits(std::string_view line, Tally& tally) {
  line = line.substr(0, most_positions);
  if (tally.sums.size() < line.size()) tally.sums.resize(line.size());
  for (std::size_t at = 0; at < line.size(); ++at)
    tally.sums[at] += chars::is_digit(line[at]) ? line[at] - '0' : no_digit;
}

std::optional<Wide> sum_of(const Tally& tally, Span term) {
  Wide sum = 0;
  for (std::size_t at = term.begin; at < term.end; ++at) {
    if (tally.sum(at) >= no_digit) return {};
    sum = sum * 10 + tally.sum(at);
  }
  return sum;
}

/// How many zeros stand before `at` in every trailer.
std::uint32_t zeros_before(const Batches& batches, std::uint32_t at) {
  std::uint32_t zeros = 0;
  const auto has_zero = [&](const std::string& trailer) { return trailer[at - zeros - 1] == '0'; };
  while (zeros < at && std::ranges::all_of(batches.trailers, has_zero)) ++zeros;
  return zeros;
}

/// The places where each trailer has its batch's value. `richest` is the batch to search in.
std::vector<Span> places_of(const Batches& batches, std::size_t richest,
                            const std::function<std::optional<Wide>(const Tallies&)>& value_in) {
  std::vector<Span> places;
  const std::string wanted = fmt::format("{}", value_in(batches.tallies[richest]).value_or(-1));
  const std::string& searched = batches.trailers[richest];
  for (std::size_t at = 0; places.size() < most_places && (at = searched.find(wanted, at)) != std::string::npos; ++at) {
    const std::size_t end = at + wanted.size();
    std::size_t longest = 0;
    bool holds = true;
    for (std::size_t batch = 0; holds && batch < batches.tallies.size(); ++batch) {
      const std::string text = fmt::format("{}", value_in(batches.tallies[batch]).value_or(-1));
      const std::string_view trailer = batches.trailers[batch];
      holds = end <= trailer.size() && trailer.substr(0, end).ends_with(text);
      longest = std::max(longest, text.size());
    }
    if (holds && longest <= most_digits) {
      places.push_back({static_cast<std::uint32_t>(end - longest), static_cast<std::uint32_t>(end)});
    }
  }
  return places;
}

/// How unlikely a match is to be chance. Such lines are full of zeros, so those count for little.
std::size_t evidence_for(const Batches& batches, Span digits) {
  std::set<std::string_view> values;
  std::size_t most_other_digits = 0;
  for (const std::string& trailer : batches.trailers) {
    const std::string_view value = *values.insert(digits.in(trailer.data())).first;
    most_other_digits =
        std::max(most_other_digits, value.size() - static_cast<std::size_t>(std::ranges::count(value, '0')));
  }
  const std::size_t zeros = digits.size() - most_other_digits + zeros_before(batches, digits.begin);
  return 2 * most_other_digits + std::min<std::size_t>(zeros, 4) + 2 * std::min<std::size_t>(values.size() - 1, 2);
}

void find_sums(const Batches& batches, std::size_t table, std::vector<Match>& matches) {
  const auto rows_in = [&](const Tallies& tallies) { return tallies.tables[table].rows; };
  const auto richest = std::ranges::max_element(batches.tallies, {}, rows_in);
  const Tally& tally = richest->tables[table];
  if (tally.rows < 2) return;
  for (std::uint32_t end = 1; end <= tally.sums.size(); ++end) {
    for (std::uint32_t width = std::min(end, most_digits); width >= 2; --width) {
      const Span term{end - width, end};
      const Wide sum = sum_of(tally, term).value_or(0);
      const bool ends_run = end == tally.sums.size() || tally.sum(end) >= no_digit;
      // The sum of a 1 that every row has is a count.
      const bool may_be_count = sum % tally.rows == 0 && std::ranges::binary_search(powers_of_ten, sum / tally.rows);
      if (sum < 100 || (may_be_count && !ends_run)) continue;
      const auto value_in = [&](const Tallies& tallies) { return sum_of(tallies.tables[table], term); };
      for (const Span digits :
           places_of(batches, static_cast<std::size_t>(richest - batches.tallies.begin()), value_in)) {
        if (evidence_for(batches, digits) >= (ends_run ? 6U : 9U)) matches.push_back({digits, table, term});
      }
    }
  }
}

bool is_likely_count(const Batches& batches, Span digits, const std::vector<Match>& matches) {
  // `0000010` may be a 1, and the first zero of the next field.
  const auto runs_into_zeros = [&](const std::string& trailer) {
    return trailer.compare(digits.end - 1, 2, "00") == 0;
  };
  const std::size_t evidence = evidence_for(batches, digits);
  const std::uint32_t zeros = zeros_before(batches, digits.begin);
  if (evidence >= (std::ranges::all_of(batches.trailers, runs_into_zeros) ? 11U : 8U) && zeros > 0) return true;
  if (zeros < 2 || std::ranges::all_of(batches.trailers, runs_into_zeros)) return false;
  // A small one is believed only if no other padded number stands before it, unexplained.
  std::string before = batches.trailers[0].substr(0, digits.begin - zeros);
  for (const Match& match : matches) {
    if (match.digits.end <= before.size()) before.replace(0, match.digits.end, match.digits.end, ' ');
  }
  return before.find("00") == std::string::npos;
}

void find_count(const Batches& batches, const Count& count, std::vector<Match>& matches) {
  const auto value_in = [&](const Tallies& tallies) { return count.in(tallies); };
  const auto richest = std::ranges::max_element(batches.tallies, {}, value_in);
  if (value_in(*richest) < (count.is_rare ? 10 : 2)) return;
  for (const Span digits : places_of(batches, static_cast<std::size_t>(richest - batches.tallies.begin()), value_in)) {
    const auto is_taken = [&](const Match& match) { return overlap(match.digits, digits); };
    if (std::ranges::any_of(matches, is_taken) || !is_likely_count(batches, digits, matches)) continue;
    matches.push_back({digits});
    return;
  }
}

/// Of the matches that overlap, the one with most digits. A term may not cut across a field that is `known`.
std::vector<Match> best_of(std::vector<Match> matches, std::vector<std::vector<Span>>& known) {
  std::ranges::stable_sort(matches, std::greater{}, [](const Match& match) { return match.digits.size(); });
  std::vector<Match> best;
  for (const Match& match : matches) {
    std::vector<Span>& fields = known[match.table];
    const auto is_taken = [&](const Match& other) { return overlap(other.digits, match.digits); };
    const auto crosses = [&](Span field) { return field != *match.term && overlap(field, *match.term); };
    if (std::ranges::any_of(best, is_taken) || std::ranges::any_of(fields, crosses)) continue;
    best.push_back(match);
    if (std::ranges::count(fields, *match.term) == 0) fields.push_back(*match.term);
  }
  return best;
}

/// A field takes the zeros before its digits, unless they are so many that some must be another field's.
Span with_zeros(const Batches& batches, const Match& match, const std::vector<Match>& all) {
  std::uint32_t begin = match.digits.begin - zeros_before(batches, match.digits.begin);
  for (const Match& other : all) {
    if (other.digits.end <= match.digits.begin) begin = std::max(begin, other.digits.end);
  }
  const std::uint32_t end = match.digits.end;
  if (end - begin <= most_digits) return {begin, end};
  return {end - std::clamp(match.term ? match.term->size() + 2 : 8, match.digits.size(), most_digits), end};
}

std::string digits_of(const Tally& tally) {
  std::string text;
  for (const Wide digit : tally.sums) text += digit < 10 ? static_cast<char>('0' + digit) : ' ';
  return text;
}

}  // namespace

std::vector<std::vector<Span>> find_total_places(const Input& input, const Layout& layout, const Nesting& nesting) {
  std::vector<std::vector<Span>> known(layout.tables().size());
  if (std::ranges::all_of(nesting.tiers, [](const Tier& tier) { return tier.closers.empty(); })) return known;
  std::vector<Batches> tiers(nesting.tiers.size());
  std::string room;
  tally_file(
      input, layout, nesting,
      [&](std::size_t, const Rows& rows, std::size_t first, std::size_t count, Tally& tally) {
        for (std::size_t row = first; row < first + count; ++row) {
          add_digits(rest_of(rows, row, layout.spec().positions, room), tally);
        }
      },
      [&](std::size_t tier, const Tallies& tallies) {
        if (tiers[tier].tallies.size() < most_batches) tiers[tier].tallies.push_back(tallies);
      });

  for (std::size_t tier = tiers.size(); tier-- > 0;) {
    Batches& batches = tiers[tier];
    if (nesting.tiers[tier].closers.empty() || batches.tallies.empty()) continue;
    const std::size_t closer = nesting.tiers[tier].closers.back();
    for (const Tallies& tallies : batches.tallies) batches.trailers.push_back(digits_of(tallies.tables[closer]));
    std::vector<Match> matches;
    for (const std::size_t table : details_of(nesting, tier)) find_sums(batches, table, matches);
    matches = best_of(std::move(matches), known);
    for (const Count& count : counts_of(nesting, tier, layout.tables())) {
      find_count(batches, count, matches);
    }
    for (const Match& match : matches) known[closer].push_back(with_zeros(batches, match, matches));
  }
  return known;
}

}  // namespace rowcall::detail::infer
