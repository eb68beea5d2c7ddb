// How the engine read one line, for a person who is debugging a layout. It asks the engine's own cutters and decoders.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <rowcall/reader.hpp>
#include <rowcall/types.hpp>

namespace rowcall::detail {

struct InspectedField {
  std::string name;            ///< Empty for a tag or a filler. In a repeating group, like `days[2].value`.
  std::string place;           ///< Such as `3-14`, `field 2`, or a key.
  std::optional<Span> span{};  ///< In `Inspection::text`. None if it is derived, or not in this record.
  std::string reading{};       ///< Its value, or why it has none.
  bool faulty = false;
  std::string bytes{};  ///< In hex, if it has a `storage`.
};

struct Mismatch {
  std::string record;
  std::string why;
};

struct Inspection {
  enum class Outcome : std::uint8_t { kept, skipped, rejected, unknown, no_record };

  std::uint64_t first_line = 0;  ///< Of the record that the line is part of.
  std::uint64_t last_line = 0;
  bool unended = false;                  ///< The file has no line ends, and its records count as its lines.
  std::string text;                      ///< The whole record, which may have several lines.
  std::vector<std::uint32_t> positions;  ///< Of each byte of `text` and its end, from 0, in the layout's unit.
  Outcome outcome = Outcome::no_record;
  std::string kind;    ///< Its record type, or what it is instead, such as `a comment`.
  std::string cut_as;  ///< The record type that `fields` are of; empty if they are only the line's own parts.
  std::vector<InspectedField> fields;
  std::vector<Problem> problems;
  std::vector<Mismatch> mismatches;  ///< Of an unknown line: every record type. Otherwise the one that was forced.
};

/// Nothing if the line is not in this batch. `forced` is a record type to cut the line as, by its index in the layout.
std::optional<Inspection> inspect(const Batch& batch, std::uint64_t line, std::optional<std::size_t> forced);

/// The problems with totals and order that this batch has brought to light, on whichever lines.
const std::vector<Problem>& late_problems(const Batch& batch);

}  // namespace rowcall::detail
