#include "engine/plain_values.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include <rowcall/frame/scanner.hpp>
#include <rowcall/values/boolean.hpp>

#include "scan/moments.hpp"
#include "scan/numbers.hpp"
#include "value/cells.hpp"

namespace rowcall::detail {
namespace {

char point_of(const Reading& reading) {
  const NumberFormat& format = reading.number;
  if (reading.type.kind == Type::integer || format.implied) return 0;
  if (format.decimal_mark != 0) return format.decimal_mark;
  return format.thousands_mark == "." ? 0 : '.';
}

/// The first of the stated formats; or, where they are open, the ISO spelling that `sample` seems to have.
std::optional<scan::Stencil> stencil_for(const Reading& reading, std::string_view sample) {
  const Type type = reading.type.kind;
  if (!reading.formats.empty()) return scan::Stencil::of(reading.formats.front(), type, reading.century_start);
  const auto at = [sample](std::size_t index) { return index < sample.size() ? sample[index] : '\0'; };
  std::string format;
  if (type != Type::time)
    format = at(4) == '/' ? "%Y/%m/%d" : at(4) == '-' || type != Type::date ? "%Y-%m-%d" : "%Y%m%d";
  if (type == Type::datetime) format += at(10) == 'T' ? 'T' : ' ';
  const bool seconds = at(type == Type::time ? 5 : 16) == ':';
  if (type != Type::date) format += seconds ? "%H:%M:%S" : "%H:%M";
  auto stencil = scan::Stencil::of(format, type, 0);
  if (stencil && type != Type::date && seconds) {
    stencil->fraction = scan::Stencil::Fraction::optional;
    stencil->zulu = reading.type.utc && sample.ends_with('Z');
  }
  return stencil;
}

/// A column has few spellings, so each one is decoded once and then known by its bytes.
void read_bools(const char* text, std::span<const Span> spans, State* states, std::uint8_t* values) {
  struct Known {
    std::uint64_t spelling = UINT64_MAX;
    State state = State::null;
    std::uint8_t value = 0;
  };
  std::array<Known, 64> known{};
  for (std::size_t row = 0; row < spans.size(); ++row) {
    const std::uint64_t size = std::min(spans[row].size(), 7U);
    const std::uint64_t spelling = (load_word(text + spans[row].begin) & low_bits(8 * size)) << 8U | size;
    Known& entry = known[spelling * 0x9E3779B97F4A7C15U >> 58U];
    if (entry.spelling != spelling) {
      const auto decoded = decode_bool(spans[row].in(text));
      // Padding needs the second look, which compares what is inside it with the `null` texts.
      const bool plain =
          size < 7 && static_cast<bool>(decoded) && chars::trim_spaces(spans[row].in(text)).size() == size;
      entry = {spelling,
               size == 0 ? State::null
               : plain   ? State::valid
                         : State::unreadable,
               static_cast<std::uint8_t>(plain && decoded.value)};
    }
    states[row] = entry.state;
    values[row] = entry.value;
  }
}

}  // namespace

void* read_plain_values(const Reading& reading, const char* text, std::span<Span> spans, State* states, Arena& arena,
                        bool values_wanted) {
  const Type type = reading.type.kind;
  const std::size_t count = spans.size();
  const std::size_t bytes = count * with_stored(type, [](auto stored) { return sizeof stored; });
  void* const data = arena.allocate<std::byte>(bytes);
  const scan::Numbers numbers{text, spans.data(), count, point_of(reading), reading.number.has_sign, states};
  if (type == Type::integer) {
    scan::read_ints(numbers, static_cast<std::int64_t*>(data));
  } else if (type == Type::decimal) {
    scan::read_decimals(numbers, reading.number.implied ? 0 : reading.type.scale, static_cast<Int128*>(data));
  } else if (type == Type::floating) {
    scan::read_floats(numbers, values_wanted ? static_cast<double*>(data) : nullptr);
  } else if (type == Type::boolean) {
    read_bools(text, spans, states, static_cast<std::uint8_t*>(data));
  } else {
    const auto sample = std::ranges::find_if(spans, [](Span span) { return span.size() != 0; });
    const auto stencil = stencil_for(reading, sample == spans.end() ? "" : sample->in(text));
    const scan::Moments moments{text, spans.data(), count, states};
    if (!stencil) {
      std::fill_n(static_cast<std::byte*>(data), bytes, std::byte{});
      std::replace(states, states + count, State::valid, State::unreadable);
    } else if (type == Type::date) {
      scan::read_dates(moments, *stencil, static_cast<std::int32_t*>(data));
    } else {
      scan::read_times(moments, *stencil, type == Type::datetime, static_cast<std::int64_t*>(data));
    }
  }
  return data;
}

}  // namespace rowcall::detail
