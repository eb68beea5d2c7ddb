// The lines of a file that follows a model.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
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

std::string money(std::int64_t cents) {
  return fmt::format("{}{}.{:02}", cents < 0 ? "-" : "", std::abs(cents) / 100, std::abs(cents) % 100);
}

class Writer {
 public:
  Writer(Random& random, const Model& model, const Manner& manner, std::size_t rows)
      : random_(random), model_(model), manner_(manner), rows_left_(rows), tallies_(model.records.size()) {}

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
      write_record(child);
      write_group(model_.records[child], random_.below(random_.pick({4U, 8U, 8U, 150U})));
    }
    if (!parent.trailer) return;
    const std::size_t counted = *model_.records[*parent.trailer].counted;
    write_record(*parent.trailer,
                 {tallies_[counted].count - before[counted].count, tallies_[counted].cents - before[counted].cents});
  }

  std::string value_of(const FieldModel& field, Tally& own, Tally stated) {
    const auto mistyped = [&](const std::string& text) {
      return random_.percent(manner_.damage / 2) ? mistype(random_, text) : text;
    };
    if (field.role == Role::tag) return mistyped(random_.pick(field.texts));
    if (field.role == Role::count) return mistyped(std::to_string(stated.count));
    if (field.role == Role::sum) return mistyped(money(stated.cents));
    if (field.role != Role::amount) return spell(random_, field, manner_);
    const std::int64_t cents = static_cast<std::int64_t>(random_.below(120'000)) - 20'000;
    own.cents += cents;
    return mistyped(money(cents));
  }

  void write_record(std::size_t type, Tally stated = {}) {
    const RecordModel& record = model_.records[type];
    const bool may_break = model_.format == Format::delimited && model_.quote != '\0' && model_.multiline;
    std::vector<std::string> values;
    ++tallies_[type].count;
    for (const FieldModel& field : record.fields) {
      std::string& value = values.emplace_back(value_of(field, tallies_[type], stated));
      if (!may_break || field.rest || !record.pattern_start.empty()) std::ranges::replace(value, '\n', '_');
    }
    if (!record.pattern_start.empty()) {
      const bool pads = model_.format == Format::delimited && random_.percent(20);
      const std::string line = fmt::format("{} {}", record.pattern_start, fmt::join(values, " "));
      lines_.push_back(pads ? quoted(line) + model_.delimiter : line);
    } else if (model_.format == Format::fixed) {
      write_fixed(record, values);
    } else if (model_.format == Format::delimited) {
      write_row(record, values);
    } else {
      write_set(record, values);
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

  void write_fixed(const RecordModel& record, const std::vector<std::string>& values) {
    std::string& line = lines_.emplace_back();
    for (std::size_t i = 0; i < values.size(); ++i) {
      line += std::string(record.fields[i].gap, '.') + fitted(record.fields[i], values[i]);
    }
    line.append(record.length - std::min(record.length, width_of(line)), ' ');
    if ((model_.ragged || record.length == 0) && random_.percent(30)) {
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
      names.push_back(quoted(random_.percent(manner_.damage / 2) ? mistype(random_, name) : name));
    }
    while (loose && random_.percent(20))
      lines_.push_back(random_.text({"Stock list", "sep=;", "a,b", "1|2|3", "\"Q\" 3"}));
    if (random_.percent(manner_.damage / 4)) lines_.resize(random_.between(97, 101), "filler");
    lines_.push_back(header_ = fmt::format("{}", fmt::join(names, model_.delimiter)));
  }

  void write_set(const RecordModel& record, const std::vector<std::string>& values) {
    std::vector<std::string> pairs;
    const auto add = [&](const std::string& key, const std::string& value) {
      const std::string spelled = random_.percent(manner_.lenient) ? ' ' + detail::to_upper(key) : key;
      pairs.push_back(spelled + padding_ + model_.separator + padding_ + value);
    };
    for (std::size_t i = 0; i < values.size(); ++i) {
      const FieldModel& field = record.fields[i];
      if (!values[i].empty() || random_.percent(50)) add(field.label, values[i]);
      if (random_.percent(manner_.damage)) add(field.label, "1");
      while (random_.percent(20))
        add(random_.text({"x", "f", "f10x", "Other.Key", "\xC3\xA9"}), random_.digits(random_.below(4)));
      if (model_.blank_lines > 1 && random_.percent(5)) pairs.emplace_back();
    }
    if (random_.percent(15)) shuffle(pairs);
    lines_.insert(lines_.end(), pairs.begin(), pairs.end());
    lines_.resize(lines_.size() + model_.blank_lines);
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = 1; i < items.size(); ++i) std::swap(items[i], items[random_.below(i + 1)]);
  }

  Random& random_;
  const Model& model_;
  Manner manner_;
  std::size_t rows_left_;
  std::vector<Tally> tallies_;  // For each record type, so far.
  bool zero_pads_ = random_.percent(50);
  double quotes_ = random_.pick({0.0, 0.0, 20.0, 100.0});  // The share of values quoted without need.
  std::string padding_ = random_.text({"", " "});
  std::vector<std::size_t> columns_;  // The field in each of the header's places.
  std::string header_;
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> write_lines(Random& random, const Model& model, const Manner& manner, std::size_t rows) {
  return Writer{random, model, manner, rows}.write();
}

}  // namespace rowcall::reference
