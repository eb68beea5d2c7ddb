// What one read knows beyond its layout. It is fixed once the header is found, and then all threads share it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <rowcall/frame/joined.hpp>
#include <rowcall/frame/keyvalue.hpp>
#include <rowcall/frame/row.hpp>
#include <rowcall/layout.hpp>
#include <rowcall/options.hpp>
#include <rowcall/reader.hpp>

#include "engine/key_cache.hpp"
#include "engine/line_filter.hpp"
#include "input/decoder.hpp"
#include "layout/plan.hpp"

namespace rowcall::detail {

/// The header line of a file, and where it puts each field.
struct Heading {
  static constexpr std::uint32_t absent = UINT32_MAX;

  std::string text;
  std::string shown;                  ///< The same, for people.
  std::uint32_t line = 0;             ///< From 0.
  std::uint32_t end = 0;              ///< In the text. Rows that start before it hold no line break.
  std::uint32_t width = 0;            ///< How many fields a row has.
  std::uint32_t named_width = 0;      ///< Less the last columns, if they have no name.
  std::vector<std::uint32_t> places;  ///< Of each field of the record.
  bool matches = false;               ///< If not, the rows are skipped.
  std::vector<std::string> keys;      ///< Of the `named_width` names, if it matches and they are two or more.
  std::vector<std::string> sorted_keys;

  /// What the header may start with when it comes again, but for the case of ASCII letters.
  std::vector<std::string> starts() const;
};

/// The unit of a fixed-width position, in the decoded text.
enum class Unit : std::uint8_t { character, utf8_byte, double_byte };

struct Setup {
  /// Throws `UsageError`. What is wrong with the file's name goes to `problems`.
  Setup(Layout read_with, const Options& options, std::string file_name, Wants wanted, std::vector<Problem>& problems);

  const Plan& plan() const { return layout.plan(); }
  const LayoutSpec& spec() const { return plan().spec; }

  /// Of an input that is the same for every row.
  Column constant(const Input& input, Arena& arena) const;
  Level level_of(const std::string& check, Level stated) const;
  /// How many fields a delimited record of this type has.
  std::uint32_t width_of(std::size_t type) const;
  /// Of a line that no record type claims.
  Kind rest_kind() const { return catch_all ? static_cast<Kind>(*catch_all) : kinds::unknown; }
  /// Call after changing `layout` or `heading`.
  void derive_syntax();

  Layout layout;
  Wants wants;
  std::string name;
  std::vector<Value> params;
  std::vector<Value> captures;
  DateTime now;
  std::map<std::string, Level> levels;

  Encoding stated_encoding;
  const Encoding* encoding = &stated_encoding;  ///< A byte-order mark may name another.
  Unit unit = Unit::character;
  Dialect dialect;
  SetSyntax set_syntax;
  std::optional<JoinSyntax> joins;
  std::optional<std::uint32_t> unended;      ///< `Plan::unended_length`, once the file is known to have no lines.
  std::array<std::uint8_t, 256> narrowed{};  ///< Of a binary file's encoding.
  KeyIndex keys;
  std::optional<Heading> heading;

  std::optional<std::size_t> catch_all;
  bool has_last = false;    ///< Some record is `at: last`.
  bool one_column = false;  ///< A blank line between two rows of `catch_all` is a null.

  LineFilter filter;
};

}  // namespace rowcall::detail
