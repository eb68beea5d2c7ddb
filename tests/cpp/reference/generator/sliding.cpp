// Random repeating groups and fields with a `when`, and the small numbers that steer them.
#include <fmt/format.h>

#include <algorithm>

#include "model.hpp"

namespace rowcall::reference {
namespace {

using Role = FieldModel::Role;
using Kind = RepeatSpec::Kind;
using Fields = std::vector<FieldModel>;

class Slider {
 public:
  Slider(Random& random, Model& model) : random_(random), model_(model) {}

  void add_recall() {
    for (RecordModel& record : model_.records) {
      if (!has_own_fields(record)) continue;
      const auto tag = std::ranges::find(record.fields, Role::tag, &FieldModel::role);
      const FieldModel& dial =
          *record.fields.insert(tag == record.fields.end() ? record.fields.begin() : tag + 1, new_dial());
      recalled_.push_back({dial.name, record.name + '.' + dial.name, record.name});
    }
    for (std::size_t type = 0; type < model_.records.size(); ++type) {
      RecordModel& record = model_.records[type];
      if (!has_own_fields(record) || record.counted || record.header || record.hidden_by || random_.percent(30))
        continue;
      const std::vector<Dial> others = recalled_by(record);
      if (others.empty() || tag_size(record) == 0) continue;
      if (type + 1 < model_.records.size() && random_.percent(60)) share_tag(type, model_.records[type + 1]);
      record.chosen_by = random_.pick(others);
      record.due_at_start = random_.percent(60);
      const std::string odd = condition_on(*record.chosen_by);
      record.conditions.push_back(record.due_at_start ? fmt::format("({} or {} is null)", odd, record.chosen_by->text)
                                                      : odd);
    }
  }

  void add_sliding(RecordModel& record) {
    if (!has_own_fields(record) || record.counted) return;
    const bool ends_in_rest = record.fields.back().rest;
    vary(record.fields, tag_size(record), recalled_by(record), record.header ? max_depth : 0);
    if (record.header || ends_in_rest || model_.format == Format::keyvalue || !random_.percent(30)) return;
    record.fields.push_back(new_group(Kind::rest, recalled_by(record), 0));
  }

 private:
  static constexpr std::size_t max_depth = 3;

  static bool has_own_fields(const RecordModel& record) { return record.pattern_start.empty() && !record.other_keys; }

  /// How many fields there are up to its tag.
  static std::size_t tag_size(const RecordModel& record) {
    const auto tag = std::ranges::find(record.fields, Role::tag, &FieldModel::role);
    return tag == record.fields.end() ? 0 : static_cast<std::size_t>(tag - record.fields.begin()) + 1;
  }

  std::vector<Dial> recalled_by(const RecordModel& record) const {
    std::vector<Dial> dials = recalled_;
    std::erase_if(dials, [&](const Dial& dial) { return dial.record == record.name; });
    return dials;
  }

  /// Only the first record's `when` then tells the two apart.
  void share_tag(std::size_t type, RecordModel& twin) {
    const RecordModel& record = model_.records[type];
    if (tag_size(twin) == 0 || twin.header || twin.counted) return;
    const auto tag_end = [](auto& of) { return of.fields.begin() + static_cast<std::ptrdiff_t>(tag_size(of)); };
    twin.fields.erase(twin.fields.begin(), tag_end(twin));
    twin.fields.insert(twin.fields.begin(), record.fields.begin(), tag_end(record));
    twin.conditions = record.conditions;
    twin.hidden_by = type;
  }

  FieldModel new_dial() {
    const std::string name = fmt::format("c{}", ++serial_);
    FieldModel dial{.role = Role::dial, .name = name, .label = name, .type = Type::integer};
    dial.width = random_.pick({1U, 2U, 5U});
    dial.keys.set("type", "int");
    if (random_.percent(10)) dial.keys.set("on_error", "null");
    return dial;
  }

  /// It holds if the dial is odd; but some fail at 0, or at a few lines.
  std::string condition_on(const Dial& dial) {
    const std::string odd = dial.text + " % 2 = 1";
    if (random_.percent(8)) return fmt::format("7 % {} >= 0 and {}", dial.text, odd);
    return random_.percent(10) ? odd + " and line_number % 23 <> 0" : odd;
  }

  /// One of those known, or a new one that is put at `at`, which moves past it.
  Dial choose_dial(Fields& fields, std::size_t& at, std::vector<Dial>& dials, bool may_derive) {
    if (!dials.empty() && random_.percent(50)) return random_.pick(dials);
    const auto insert = [&](const FieldModel& field) {
      fields.insert(fields.begin() + static_cast<std::ptrdiff_t>(at++), field);
    };
    const FieldModel dial = new_dial();
    insert(dial);
    if (!may_derive || random_.percent(80)) return dials.emplace_back(Dial{dial.name, dial.name});
    FieldModel copy{.role = Role::derived, .name = dial.name + "_again", .type = Type::integer};
    copy.keys.set("expr", dial.name + " + 0");
    insert(copy);
    return dials.emplace_back(Dial{dial.name, copy.name});
  }

  void vary(Fields& fields, std::size_t at, std::vector<Dial> dials, std::size_t depth) {
    const bool keyed = model_.format == Format::keyvalue;
    for (; at < fields.size(); ++at) {
      if (depth < max_depth && random_.percent(depth == 0 ? 25 : 15)) {
        const Kind kind = keyed ? Kind::each : random_.pick({Kind::times, Kind::expression, Kind::expression});
        const auto dial = kind == Kind::expression ? std::optional{choose_dial(fields, at, dials, true)} : std::nullopt;
        const auto group =
            fields.insert(fields.begin() + static_cast<std::ptrdiff_t>(at++), new_group(kind, dials, depth));
        group->dial = dial;
        if (dial) group->keys.set("repeat", dial->text);
      }
      const bool may_go = fields[at].role == Role::data && fields[at].name != "g0";
      if (!may_go || !random_.percent(20)) continue;
      const Dial dial = choose_dial(fields, at, dials, depth < max_depth);
      fields[at].dial = dial;
      fields[at].keys.set("when", condition_on(dial));
    }
  }

  FieldModel new_group(Kind kind, std::vector<Dial> dials, std::size_t depth) {
    const std::string name = fmt::format("group{}", ++serial_);
    FieldModel group{.name = name, .label = name};
    if (kind == Kind::each) {
      group = make_field(random_, Format::delimited, name);
      group.fields = {group};
    }
    group.role = Role::group;
    group.repeat = {kind, kind == Kind::times ? random_.between(1, 3) : most_rows};
    if (kind == Kind::times) group.keys.set("repeat", group.repeat.times);
    if (kind == Kind::rest) group.keys.set("repeat", "rest");
    if (kind == Kind::each) {
      group.keys.set_json("repeat", "true");
      return group;
    }
    const auto gap = [&] { return model_.format == Format::fixed && random_.percent(12) ? random_.between(1, 4) : 0; };
    group.gap = gap();
    for (std::size_t i = random_.between(1, 3); i > 0; --i) {  // The last, g0, is in every row.
      group.fields.push_back(make_field(random_, model_.format, fmt::format("g{}", i - 1)));
      group.fields.back().gap = gap();
    }
    if (random_.percent(50)) std::ranges::reverse(group.fields);
    if (random_.percent(10)) group.fields.push_back({.role = Role::filler, .width = 2});
    std::erase_if(dials, [](const Dial& dial) { return dial.name == "_index"; });
    dials.push_back({"_index", "_index"});
    vary(group.fields, 0, dials, depth + 1);
    if (depth + 1 < max_depth && random_.percent(10)) group.fields.push_back(new_group(Kind::times, dials, depth + 1));
    return group;
  }

  Random& random_;
  Model& model_;
  std::vector<Dial> recalled_;  // One in each record, for the others to read.
  std::size_t serial_ = 0;
};

}  // namespace

void add_sliding(Random& random, Model& model) {
  Slider slider{random, model};
  if (model.records.size() > 1 && random.percent(35)) slider.add_recall();
  if (!random.percent(50)) return;
  for (RecordModel& record : model.records) slider.add_sliding(record);
}

std::size_t widest(const FieldModel& field) {
  return field.role == Role::group ? field.repeat.times * widest(field.fields) : field.width;
}

std::size_t widest(const Fields& fields) {
  std::size_t width = 0;
  for (const FieldModel& field : fields) width += field.gap + widest(field);
  return width;
}

}  // namespace rowcall::reference
