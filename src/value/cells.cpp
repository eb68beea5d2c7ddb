#include "value/cells.hpp"

#include <algorithm>
#include <string>
#include <type_traits>
#include <variant>

#include "scan/pack.hpp"

namespace rowcall::detail {

Cell cell_at(const Column& column, std::size_t row) {
  if (column.is_null(row)) return Cell{column.states[row]};
  switch (column.type.kind) {
    case Type::text: return Cell{std::string{column.get<std::string_view>(row)}};
    case Type::integer: return Cell{column.get<std::int64_t>(row)};
    case Type::decimal: return Cell{column.get<Decimal>(row)};
    case Type::floating: return Cell{column.get<double>(row)};
    case Type::boolean: return Cell{column.get<bool>(row)};
    case Type::date: return Cell{column.get<Date>(row)};
    case Type::time: return Cell{column.get<Time>(row)};
    case Type::datetime: return Cell{column.get<DateTime>(row)};
  }
  return {};
}

void store(const Value& value, void* data, std::size_t row) {
  const auto put = [&]<class Stored>(Stored stored) { static_cast<Stored*>(data)[row] = stored; };
  std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, Decimal>) {
          put(held.unscaled);
        } else if constexpr (std::is_same_v<T, bool>) {
          put(static_cast<std::uint8_t>(held));
        } else if constexpr (std::is_same_v<T, Date>) {
          put(held.days);
        } else if constexpr (std::is_same_v<T, Time> || std::is_same_v<T, DateTime>) {
          put(held.micros);
        } else if constexpr (std::is_arithmetic_v<T>) {
          put(held);
        }
      },
      value);
}

Column column_of(ValueType type, std::span<const Cell> cells, Arena& arena) {
  auto* const states = arena.allocate<State>(cells.size());
  void* const data = with_stored(type.kind, [&](auto zero) -> void* { return arena.filled(cells.size(), zero); });
  std::string text;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    states[row] = cells[row].state;
    if (const auto* const held = std::get_if<std::string>(&cells[row].value)) {
      const auto begin = static_cast<std::uint32_t>(text.size());
      text += *held;
      static_cast<Span*>(data)[row] = {begin, static_cast<std::uint32_t>(text.size())};
    } else {
      store(cells[row].value, data, row);
    }
  }
  return {type, cells.size(), states, data, arena.copy(text).data()};
}

Column take(const Column& column, std::span<const std::uint32_t> rows, Arena& arena) {
  const auto gather = [&]<class T>(const T* from) {
    const std::size_t count = rows.size();
    const std::uint32_t* const indexes = rows.data();
    T* const to = arena.allocate<T>(count);
#pragma GCC unroll 4
    for (std::size_t at = 0; at < count; ++at) to[at] = from[indexes[at]];
    return to;
  };
  const void* const data = with_stored(column.type.kind, [&]<class Stored>(Stored) -> const void* {
    return gather(static_cast<const Stored*>(column.data));
  });
  const bool all_valid = column.size <= 4 * rows.size() && scan::all_valid(column.states, column.size);
  return {column.type, rows.size(), all_valid ? arena.filled(rows.size(), State::valid) : gather(column.states),
          data,        column.text, column.zero_if_null};
}

Column prepend(const Cell& cell, const Column& column, Arena& arena) {
  const Column head = column_of(column.type, {&cell, 1}, arena);
  const auto join = [&]<class T>(const T* first, const T* rest) {
    T* const cells = arena.allocate<T>(column.size + 1);
    cells[0] = *first;
    std::copy_n(rest, column.size, cells + 1);
    return cells;
  };
  void* const data = with_stored(column.type.kind, [&]<class Stored>(Stored) -> void* {
    return join(head.values<Stored>().data(), column.values<Stored>().data());
  });
  Column both{column.type, column.size + 1, join(head.states, column.states), data, column.text};
  auto* const spans = static_cast<Span*>(data);
  if (column.type.kind != Type::text || spans[0].size() == 0) return both;

  // A column's text is in one piece, so the cell's and the column's are copied together.
  const std::uint32_t head_size = spans[0].size();
  auto* const offsets = arena.allocate<std::int32_t>(both.size);
  char* const text = arena.allocate<char>(scan::text_bytes(spans, both.size));
  std::copy_n(head.text, head_size, text);
  scan::pack_text(column.text, spans + 1, column.size, offsets, text + head_size);
  for (std::size_t row = 0; row < column.size; ++row) {
    spans[row + 1] = {head_size + static_cast<std::uint32_t>(offsets[row]),
                      head_size + static_cast<std::uint32_t>(offsets[row + 1])};
  }
  both.text = text;
  return both;
}

Column broadcast(const Column& column, std::size_t size, Arena& arena) {
  const void* const data = with_stored(column.type.kind, [&]<class Stored>(Stored) -> const void* {
    return arena.filled(size, column.values<Stored>()[0]);
  });
  return {column.type, size, arena.filled(size, column.states[0]), data, column.text};
}

}  // namespace rowcall::detail
