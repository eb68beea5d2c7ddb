// The lines of a file that follows a model.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <utility>

#include "model.hpp"
#include "value/text.hpp"

namespace rowcall::reference {
namespace {

using Role = FieldModel::Role;

struct Tally {
  std::int64_t count = 0;
  std::int64_t cents = 0;
};

/// A value to write.
struct Slot {
  const FieldModel* field;
  std::string value;
  std::size_t start = 0;  ///< Fixed.
};

std::string money(std::int64_t cents) {
  return fmt::format("{}{}.{:02}", cents < 0 ? "-" : "", std::abs(cents) / 100, std::abs(cents) % 100);
}

class Writer {
 public:
  Writer(Random& random, const Model& model, const Manner& manner, std::size_t rows, Features& features)
      : random_(random),
        model_(model),
        manner_(manner),
        features_(features),
        rows_left_(rows),
        tallies_(model.records.size()) {}

  std::vector<std::string> write() {
    if (model_.intro) write_record(*model_.intro);
    for (const RecordModel& record : model_.records) {
      if (record.header) write_header(record);
    }
    write_group(model_.root, SIZE_MAX);
    return lines_;
  }

 private:
  void write_group(const RecordModel& parent, std::size_t most) {
    const std::vector<Tally> before = tallies_;
    for (; !parent.children.empty() && most > 0 && rows_left_ > 0; --most) {
      const std::size_t child = random_.pick(parent.children);
      --rows_left_;
      if (!is_due(model_.records[child]) && !random_.percent(manner_.damage)) continue;
      write_record(child);
      write_group(model_.records[child], random_.below(random_.pick({4U, 8U, 8U, 150U})));
    }
    if (!parent.trailer) return;
    const std::size_t counted = *model_.records[*parent.trailer].counted;
    write_record(*parent.trailer,
                 {tallies_[counted].count - before[counted].count, tallies_[counted].cents - before[counted].cents});
  }

  bool is_odd(const Dial& dial) const { return dials_.contains(dial.name) && dials_.at(dial.name) % 2 == 1; }

  /// Would a line of this record be taken for one?
  bool is_due(const RecordModel& record) {
    if (record.hidden_by && is_due(model_.records[*record.hidden_by])) return false;
    if (!record.chosen_by) return true;
    return dials_.contains(record.chosen_by->name) ? is_odd(*record.chosen_by) : record.due_at_start;
  }

  void note_choice(const RecordModel& record) {
    if (record.hidden_by) features_.insert("record that a when passes on");
    const RecordModel* chooser = &record;
    for (std::size_t step = 0; chooser->chosen_by && step < model_.records.size(); ++step) {
      features_.insert(step == 0 ? "record chosen by an earlier one" : "chain of choices");
      chooser = &*std::ranges::find(model_.records, chooser->chosen_by->record, &RecordModel::name);
      if (chooser == &record) features_.insert("circle of choices");
    }
  }

  std::string turn(const FieldModel& dial) {
    const std::size_t value = dials_[dial.name] = random_.below(most_rows + 1);
    if (random_.percent(manner_.damage)) return random_.text({"-1", "x", "9", "10001", "10000", "2", ""});
    return value == 0 && random_.percent(manner_.nulls) ? "" : std::to_string(value);
  }

  std::string value_of(const FieldModel& field, Tally& own, Tally stated) {
    const auto mistyped = [&](const std::string& text) {
      return random_.percent(manner_.damage / 2) ? mistype(random_, text) : text;
    };
    if (field.role == Role::dial) return turn(field);
    if (field.role == Role::tag) return mistyped(random_.pick(field.texts));
    if (field.role == Role::count) return mistyped(std::to_string(stated.count));
    if (field.role == Role::sum) return mistyped(money(stated.cents));
    if (field.role != Role::amount) return spell(random_, field, manner_);
    const std::int64_t cents = static_cast<std::int64_t>(random_.below(120'000)) - 20'000;
    own.cents += cents;
    return mistyped(money(cents));
  }

  /// Adds one row's values. Gives the place where it ends.
  std::size_t fill(std::size_t type, const std::vector<FieldModel>& fields, std::size_t base, Tally stated) {
    const RecordModel& record = model_.records[type];
    const bool nested = &fields != &record.fields;
    const bool may_break = model_.format == Format::delimited
                               ? model_.quote != '\0' && model_.multiline
                               : model_.continuation && model_.continuation->join == "\n";
    std::size_t at = base;
    std::size_t widest_at = base;
    for (const FieldModel& field : fields) {
      if (field.gap > 0 && at != widest_at) features_.insert("start after a group");
      if (field.gap > 0) at = widest_at + field.gap;
      widest_at += field.gap + widest(field);
      if (field.dial && !field.dial->record.empty()) features_.insert("steered by an earlier record");
      if (field.dial && nested) features_.insert("rows of many sizes");
      if (field.role == Role::group) at = fill_group(type, field, at, nested);
      if (field.role == Role::group || field.role == Role::derived) continue;
      if (field.dial && !is_odd(*field.dial)) {
        features_.insert(fmt::format("{} field left out", format_name()));
        if (model_.format == Format::delimited && !record.header) continue;
      }
      std::string value = value_of(field, tallies_[type], stated);
      if (!may_break || field.rest || !record.pattern_start.empty()) std::ranges::replace(value, '\n', '_');
      if (nested && model_.format == Format::fixed && detail::count_chars(value) != value.size()) {
        features_.insert("fixed group that is not ASCII");
      }
      slots_.push_back({&field, value, at});
      at += field.width;
    }
    return at;
  }

  std::size_t fill_group(std::size_t type, const FieldModel& group, std::size_t at, bool nested) {
    constexpr std::array kinds{"stated count", "count from an expression", "rest", "repeated key"};
    const bool stated = group.repeat.kind == RepeatSpec::Kind::times;
    const std::size_t count = group.dial ? dials_[group.dial->name]
                              : stated   ? group.repeat.times
                                         : random_.below(most_rows + 1);
    const std::size_t outer_index = dials_["_index"];
    for (std::size_t index = 1; index <= count; ++index) {
      features_.insert(fmt::format("{} {}", format_name(), kinds[static_cast<std::size_t>(group.repeat.kind)]));
      if (nested) features_.insert(fmt::format("{} nested group", format_name()));
      dials_["_index"] = index;
      at = fill(type, group.fields, at, {});
    }
    dials_["_index"] = outer_index;
    return at;
  }

  std::string_view format_name() const {
    return model_.format == Format::fixed ? "fixed" : model_.format == Format::delimited ? "delimited" : "keyvalue";
  }

  void write_record(std::size_t type, Tally stated = {}) {
    const RecordModel& record = model_.records[type];
    ++tallies_[type].count;
    note_choice(record);
    slots_.clear();
    fill(type, record.fields, 0, stated);
    std::vector<std::string> values;
    for (const Slot& slot : slots_) values.push_back(slot.value);
    if (!record.pattern_start.empty()) {
      const bool pads = model_.format == Format::delimited && random_.percent(20);
      const std::string line = fmt::format("{} {}", record.pattern_start, fmt::join(values, " "));
      lines_.push_back(pads ? quoted(line) + model_.delimiter : line);
    } else if (model_.format == Format::fixed) {
      write_fixed(record);
    } else if (model_.format == Format::delimited) {
      write_row(record, values);
    } else {
      write_set();
    }
  }

  std::size_t width_of(std::string_view text) const {
    return model_.byte_positions && model_.encoding == "utf-8" ? text.size() : detail::count_chars(text);
  }

  std::string fitted(const FieldModel& field, std::string value) {
    while (width_of(value) > field.width || !detail::is_utf8(value)) value.pop_back();
    const std::size_t room = field.width - width_of(value);
    const bool is_number = field.type >= Type::integer && field.type <= Type::floating;
    if (is_number && value.find_first_not_of("-0123456789.") == value.npos && !value.empty() && zero_pads_) {
      return value.insert(value[0] == '-' ? 1 : 0, room, '0');
    }
    if (is_number != random_.percent(manner_.lenient)) return value.insert(0, room, ' ');
    return value.append(room, random_.percent(manner_.lenient / 4) ? '\0' : ' ');
  }

  void write_fixed(const RecordModel& record) {
    std::string& line = lines_.emplace_back();
    std::size_t at = 0;
    for (const auto& [field, value, start] : slots_) {
      line += std::string(start - at, '.') + fitted(*field, value);
      at = start + field->width;
    }
    line.append(record.length - std::min(record.length, width_of(line)), ' ');
    if (!model_.unended && (model_.ragged || record.length == 0) && random_.percent(30)) {
      line.resize(line.find_last_not_of(' ') + 1);
      line.append(random_.pick({0U, 0U, 2U, 70U}), ' ');
    }
  }

  std::string quoted(std::string value) {
    const bool needed = value.find_first_of(model_.delimiter + model_.quote + '\n') != value.npos;
    if (model_.quote == '\0' || random_.percent(manner_.damage)) return value;
    if (!needed && !random_.percent(quotes_)) return value;
    std::string text{model_.quote};
    for (const char c : value) {
      if (c == model_.quote || (c == model_.escape && c != '\0')) text += model_.escape != '\0' ? model_.escape : c;
      text += c;
    }
    text += model_.quote;
    return random_.percent(manner_.lenient) ? random_.text({"", " "}) + text + random_.text({"", "  "}) : text;
  }

  void write_row(const RecordModel& record, std::vector<std::string> values) {
    if (record.header) {
      const std::vector<std::string> listed = std::exchange(values, {});
      for (const std::size_t field : columns_) values.push_back(field < listed.size() ? listed[field] : "extra");
      if (random_.percent(manner_.lenient / 8)) lines_.push_back(header_);
    }
    if (model_.ragged && random_.percent(30)) values.resize(random_.between(1, values.size() + 2));
    for (std::string& value : values) value = quoted(value);
    lines_.push_back(fmt::format("{}", fmt::join(values, model_.delimiter)));
  }

  void write_header(const RecordModel& record) {
    const bool loose = !record.exact || random_.percent(manner_.damage);
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
      if (i == 0 || !loose || !record.fields[i].has_default || random_.percent(60)) columns_.push_back(i);
    }
    if (loose && random_.percent(15)) columns_.push_back(SIZE_MAX);
    if (random_.percent(manner_.damage)) columns_.push_back(0);
    if (loose && random_.percent(40)) shuffle(columns_);
    std::vector<std::string> names;
    for (const std::size_t field : columns_) {
      std::string name = field < record.fields.size() ? record.fields[field].label : random_.text({"more", ""});
      if (loose && random_.percent(15)) name = ' ' + detail::to_upper(name) + random_.text({" ", "\xC2\xA0"});
      if (loose && random_.percent(4)) name += random_.text({"\n", " \r\n", "\n(net)"});
      names.push_back(quoted(random_.percent(manner_.damage / 2) ? mistype(random_, name) : name));
    }
    while (loose && random_.percent(20))
      lines_.push_back(random_.text({"Stock list", "sep=;", "a,b", "1|2|3", "\"Q\" 3", "\"open"}));
    if (random_.percent(manner_.damage / 4)) lines_.resize(random_.between(97, 101), "filler");
    lines_.push_back(header_ = fmt::format("{}", fmt::join(names, model_.delimiter)));
  }

  void write_set() {
    const bool marked = !(model_.set_separator + model_.set_start + model_.set_end).empty();
    std::vector<std::string> pairs;
    const auto add = [&](const std::string& key, const std::string& value) {
      const std::string spelled = random_.percent(manner_.lenient) ? ' ' + detail::to_upper(key) : key;
      pairs.push_back(spelled + padding_ + model_.separator + padding_ + value);
    };
    for (const auto& [field, value, start] : slots_) {
      if (!value.empty() || random_.percent(50)) add(field->label, value);
      if (random_.percent(manner_.damage)) add(field->label, "1");
      while (random_.percent(20))
        add(random_.text({"x", "f", "f10x", "Other.Key", "\xC3\xA9"}), random_.digits(random_.below(4)));
      if ((model_.blank_lines > 1 || marked) && random_.percent(5)) pairs.emplace_back();
    }
    if (random_.percent(15)) shuffle(pairs);
    write_mark("set_start", model_.set_start);
    lines_.insert(lines_.end(), pairs.begin(), pairs.end());
    write_mark("set_end", model_.set_end);
    if (!model_.set_start.empty() && !model_.set_end.empty() && random_.percent(20)) {
      features_.insert("line between sets");
      lines_.push_back(random_.text({"noise", "f0=1", "Done"}));
    }
    for (bool again = !model_.set_separator.empty(); again; again = random_.percent(10)) {
      features_.insert("set_separator");
      lines_.push_back(model_.set_separator + padding_);
    }
    lines_.resize(lines_.size() + (marked ? random_.below(2) : model_.blank_lines));
  }

  void write_mark(const std::string& key, const std::string& mark) {
    if (mark.empty()) return;
    const bool bare = random_.percent(50);
    features_.insert(bare ? "bare " + key : key);
    lines_.push_back((random_.percent(20) ? detail::to_upper(mark) : mark) + padding_);
    if (!bare) lines_.back() += model_.separator + random_.digits(2);
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = 1; i < items.size(); ++i) std::swap(items[i], items[random_.below(i + 1)]);
  }

  Random& random_;
  const Model& model_;
  Manner manner_;
  Features& features_;
  std::size_t rows_left_;
  std::vector<Tally> tallies_;  // For each record type, so far.
  bool zero_pads_ = random_.percent(50);
  double quotes_ = random_.pick({0.0, 0.0, 20.0, 100.0});  // The share of values quoted without need.
  std::string padding_ = random_.text({"", " "});
  std::vector<std::size_t> columns_;  // The field in each of the header's places.
  std::string header_;
  std::map<std::string, std::size_t> dials_;  // The latest value of each.
  std::vector<Slot> slots_;                   // Of the record that is being written.
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> write_lines(Random& random, const Model& model, const Manner& manner, std::size_t rows,
                                     Features& features) {
  return Writer{random, model, manner, rows, features}.write();
}

}  // namespace rowcall::reference
