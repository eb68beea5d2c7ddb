// What the generator knows of a layout: enough to write both its JSON and a file for it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rowcall/layout_spec.hpp>

#include "random.hpp"
#include "sample.hpp"

namespace rowcall::reference {

/// The members of a JSON object.
class Keys {
 public:
  void set(std::string_view key, std::string_view text);
  void set(std::string_view key, std::size_t number);
  void set(std::string_view key, const std::vector<std::string>& texts);
  void set(std::string_view key, const std::vector<Keys>& objects);
  void set_json(std::string_view key, std::string_view json);
  std::string json() const { return '{' + members_ + '}'; }

 private:
  std::string members_;
};

inline constexpr std::size_t most_rows = 3;  ///< Of a repeating group, and so the highest value of a dial.

/// A small number that is a group's count, or that is odd where a `when` holds.
struct Dial {
  std::string name{};
  std::string text{};    ///< In an expression.
  std::string record{};  ///< If it is an earlier record's.
};

struct FieldModel {
  /// An `amount` is summed by the generator, so that a trailer's `count` and `sum` can be right.
  enum class Role { data, tag, filler, amount, count, sum, dial, derived, group };
  Role role = Role::data;
  std::string name{};
  std::string label{};  ///< In a header, or as a key.
  Type type = Type::text;
  std::size_t gap = 0;  ///< Fixed: unused places before it.
  std::size_t width = 0;
  bool rest = false;
  std::size_t scale = 0;
  bool implied = false;
  bool has_sign = true;
  bool decimal_comma = false;
  bool utc = false;
  bool required = false;
  bool has_default = false;
  std::size_t digits = 0;              ///< The most that a number has.
  std::vector<std::string> formats{};  ///< As in the layout.
  std::vector<std::string> texts{};    ///< A tag's spellings, or else the field's `null` texts.
  std::optional<Dial> dial{};          ///< Of its `when`, or of a group's count.
  RepeatSpec repeat{};                 ///< `times` is the most rows, whatever the kind.
  std::vector<FieldModel> fields{};    ///< Of a group.
  Keys keys{};
};

struct RecordModel {
  std::string name{};
  std::vector<FieldModel> fields{};
  std::string pattern_start{};  ///< Of a pattern record, whose fields follow it with a space between.
  std::vector<std::size_t> parents{};
  std::vector<std::size_t> children{};
  std::optional<std::size_t> trailer{};   ///< Closes its group.
  std::optional<std::size_t> counted{};   ///< Of a trailer: the record whose totals it holds.
  std::vector<std::string> conditions{};  ///< Of its `when`.
  std::optional<Dial> chosen_by{};
  bool due_at_start = false;               ///< Before there is a record to choose it.
  std::optional<std::size_t> hidden_by{};  ///< An earlier record with the same tag.
  bool header = false;
  bool exact = false;
  bool other_keys = false;
  std::size_t length = 0;  ///< Fixed: 0 is open.
  Keys keys{};
};

struct Model {
  Format format = Format::fixed;
  std::vector<RecordModel> records;
  RecordModel root;  ///< The file, as the parent of records that have none.
  std::optional<std::size_t> intro;
  std::string encoding = "utf-8";  ///< Of the file.
  std::string comment;
  std::string delimiter = ",";
  char quote = '"';  ///< NUL for none.
  char escape = '\0';
  bool multiline = true;
  bool byte_positions = false;
  bool ragged = false;
  bool has_params = false;
  bool has_file_name = false;
  std::string separator = "=";
  std::size_t blank_lines = 1;
  std::string set_separator;
  std::string set_start;
  std::string set_end;
  std::optional<ContinuationSpec> continuation;
  std::string terminator;
  bool unended = false;  ///< The file has no line ends.
  bool framing_stated = false;
  std::size_t length = 0;  ///< Of all records; 0 is open.
  Keys keys;
};

/// How a file's values are written, as percentages.
struct Manner {
  double damage = 0;
  double lenient = 0;
  double nulls = 0;
  double awkward = 0;  ///< Characters that are not plain ASCII letters.
  double jumbled = 0;  ///< Lines with nonsense above them.
};

FieldModel make_field(Random& random, Format format, const std::string& name);
Model make_model(Random& random);
/// Adds repeating groups, fields with a `when`, and records that earlier ones choose.
void add_sliding(Random& random, Model& model);
/// Fixed: with as many rows in each group as it can have.
std::size_t widest(const FieldModel& field);
std::size_t widest(const std::vector<FieldModel>& fields);
/// Adds derived fields, conditions and checks.
std::string write_layout(Random& random, Model model, Features& features);
std::string spell(Random& random, const FieldModel& field, const Manner& manner);
/// Changes, adds or drops a character.
std::string mistype(Random& random, std::string text);
std::vector<std::string> write_lines(Random& random, const Model& model, const Manner& manner, std::size_t rows,
                                     Features& features);
/// Breaks lines into continued ones, and closes them with the terminator.
std::vector<std::string> folded(Random& random, const Model& model, const std::vector<std::string>& lines,
                                Features& features);

}  // namespace rowcall::reference
