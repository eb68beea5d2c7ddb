#include "output/reject_table.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <memory>

#include <rowcall/errors.hpp>

namespace rowcall::detail {
namespace {

Column number_column(std::span<const Reject> rejects, std::uint64_t Reject::* member, Arena& arena) {
  auto* const numbers = arena.allocate<std::int64_t>(rejects.size());
  for (std::size_t row = 0; row < rejects.size(); ++row) numbers[row] = static_cast<std::int64_t>(rejects[row].*member);
  return {{Type::integer}, rejects.size(), arena.filled(rejects.size(), State::valid), numbers};
}

template <class TextOf>
Column text_column(std::span<const Reject> rejects, TextOf text_of, State if_empty, Arena& arena) {
  std::size_t bytes = 0;
  for (const Reject& reject : rejects) bytes += std::invoke(text_of, reject).size();
  if (bytes > std::numeric_limits<std::uint32_t>::max()) throw Error("one block's rejects hold over 4 GiB of text");

  auto* const states = arena.allocate<State>(rejects.size());
  auto* const spans = arena.allocate<Span>(rejects.size());
  auto* const text = arena.allocate<char>(bytes);
  std::uint32_t end = 0;
  for (std::size_t row = 0; row < rejects.size(); ++row) {
    const std::string_view value = std::invoke(text_of, rejects[row]);
    std::ranges::copy(value, text + end);
    states[row] = value.empty() ? if_empty : State::valid;
    spans[row] = {end, end + static_cast<std::uint32_t>(value.size())};
    end = spans[row].end;
  }
  return {{Type::text}, rejects.size(), states, spans, text};
}

std::string_view code_name(const Reject& reject) { return name_of(reject.code); }

}  // namespace

const TableSchema& rejects_schema() {
  static const TableSchema schema{"rejects",
                                  {{"line", {Type::integer}, false},
                                   {"offset", {Type::integer}, false},
                                   {"record", {Type::text}, true},
                                   {"field", {Type::text}, true},
                                   {"code", {Type::text}, false},
                                   {"message", {Type::text}, false},
                                   {"raw", {Type::text}, false}}};
  return schema;
}

std::span<const Column> reject_columns(std::span<const Reject> rejects, Arena& arena) {
  const std::array columns{number_column(rejects, &Reject::line, arena),
                           number_column(rejects, &Reject::offset, arena),
                           text_column(rejects, &Reject::record, State::null, arena),
                           text_column(rejects, &Reject::field, State::null, arena),
                           text_column(rejects, code_name, State::valid, arena),
                           text_column(rejects, &Reject::message, State::valid, arena),
                           text_column(rejects, &Reject::raw, State::valid, arena)};
  auto* const kept = arena.allocate<Column>(columns.size());
  std::uninitialized_copy(columns.begin(), columns.end(), kept);
  return {kept, columns.size()};
}

}  // namespace rowcall::detail
