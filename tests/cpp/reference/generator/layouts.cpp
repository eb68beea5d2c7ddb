// A model as JSON, with random derived fields, conditions and checks.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "model.hpp"

namespace rowcall::reference {
namespace {

using Role = FieldModel::Role;

struct Term {
  std::string text;
  Type type = Type::text;
};

std::string fill(const std::string& shape, const std::string& text) { return fmt::format(fmt::runtime(shape), text); }

class Writer {
 public:
  Writer(Random& random, Model model, Features& features)
      : random_(random), model_(std::move(model)), features_(features), plain_(random.percent(30)) {
    for (const RecordModel& record : model_.records) add_table(record.name, record.fields, tables_.size());
    for (std::size_t type = 0; type < model_.records.size(); ++type) add_groups(model_.records[type].fields, type);
  }

  std::string write() {
    std::vector<Keys> records;
    for (std::size_t type = 0; type < model_.records.size(); ++type) records.push_back(record_keys(type));
    if (sometimes(25)) model_.keys.set("checks", std::vector{check(total_test(random_.below(tables_.size())))});
    model_.keys.set("records", records);
    return model_.keys.json();
  }

 private:
  /// A record, or a repeating group.
  struct Table {
    std::string name;
    std::size_t owner = 0;  ///< Itself, for a record.
    std::vector<Term> terms{};
  };

  void add_table(const std::string& name, const std::vector<FieldModel>& fields, std::size_t owner) {
    Table& table = tables_.emplace_back(Table{name, owner});
    for (const FieldModel& field : fields) {
      if (!field.name.empty() && field.role != Role::group) table.terms.push_back({field.name, field.type});
    }
  }

  void add_groups(const std::vector<FieldModel>& fields, std::size_t owner) {
    for (const FieldModel& field : fields) {
      if (field.role != Role::group) continue;
      add_table(field.name, field.fields, owner);
      add_groups(field.fields, tables_.size() - 1);
    }
  }

  /// The record itself, or a group inside it.
  std::vector<std::size_t> tables_within(std::size_t type) const {
    std::vector<std::size_t> found{type};
    for (std::size_t i = model_.records.size(); i < tables_.size(); ++i) {
      if (std::ranges::count(found, tables_[i].owner) > 0) found.push_back(i);
    }
    return found;
  }

  bool sometimes(double chance) { return !plain_ && random_.percent(chance); }

  Term qualified(std::size_t type) {
    const Term term = random_.pick(tables_[type].terms);
    return {tables_[type].name + '.' + term.text, term.type};
  }

  Term group_term(std::size_t type) {
    if (random_.percent(15)) {
      features_.insert("_index");
      return {"_index", Type::integer};
    }
    if (random_.percent(50)) return random_.pick(tables_[type].terms);
    if (tables_[type].owner >= model_.records.size() && random_.percent(50)) return qualified(tables_[type].owner);
    const Term outer = term(record_of(type));
    if (std::ranges::count(tables_[record_of(type)].terms, outer.text, &Term::text) > 0)
      features_.insert("field of an owner");
    return outer.text == "field(2)" ? Term{"line"} : outer;
  }

  std::size_t record_of(std::size_t type) const {
    return type < model_.records.size() ? type : record_of(tables_[type].owner);
  }

  Term term(std::size_t type) {
    if (type >= model_.records.size()) return group_term(type);
    const std::vector<std::size_t>& parents = model_.records[type].parents;
    const std::size_t other =
        parents.empty() || random_.percent(40) ? random_.below(model_.records.size()) : parents[0];
    if (!tables_[other].terms.empty() && random_.percent(30)) return qualified(other);
    if (model_.has_params && random_.percent(20)) return {"param.rate", Type::integer};
    if (model_.has_file_name && random_.percent(20)) {
      return random_.pick<Term>({{"file.name"}, {"file.day", Type::date}, {"file.part", Type::integer}});
    }
    if (random_.percent(12)) {
      const bool has_places = model_.format == Format::delimited && model_.records[type].pattern_start.empty();
      return random_.pick<Term>({{"line_number", Type::integer},
                                 {"line_number", Type::integer},
                                 {has_places ? "field(2)" : "line"},
                                 {"line"},
                                 {"today()", Type::date},
                                 {"now()", Type::datetime}});
    }
    return random_.pick(tables_[type].terms);
  }

  Term derivation(const Term& from) {
    Term to{"{0}", from.type};
    if (from.type == Type::text) {
      to = random_.pick<Term>({to,
                               {"upper({0})"},
                               {"{0} || '!'"},
                               {"substr({0}, 2, 3)"},
                               {"length({0})", Type::integer},
                               {"cast(substr({0}, 1, 1) as int)", Type::integer}});
    } else if (from.type == Type::integer || from.type == Type::decimal) {
      to.text = random_.text({"{0}", "{0} + 1", "{0} * 1000000007", "abs({0})", "100 % {0}", "coalesce({0}, 0)"});
    } else if (random_.percent(30)) {
      to = {"{0} is null", Type::boolean};
    }
    return {fill(to.text, from.text), to.type};
  }

  /// Mostly true.
  std::string condition(const Term& on) {
    if (on.type == Type::text)
      return fill(random_.text({"length({0}) <> 3", "{0} not like '%q%'", "{0} > 'c'"}), on.text);
    if (on.type > Type::decimal) return on.text + " is not null";
    return fill(random_.text({"{0} >= 0", "{0} % 5 <> 0", "100 % {0} < 100", "{0} is null or {0} <> 7"}), on.text);
  }

  /// Its truth depends on the last digits of a total, so a wrong total shows.
  std::string total_test(std::size_t type) {
    if (type >= model_.records.size()) features_.insert("total over a group");
    const Term of = qualified(type);
    const std::string filter = random_.percent(30) ? " filter (where " + condition(qualified(type)) + ')' : "";
    if (random_.percent(20)) return random_.text({"count(*) % 2 = 0", "lines() % 2 = 0", "lines() = count(*)"});
    if (random_.percent(25) || of.type == Type::boolean) {
      return fmt::format("count({}){} % 2 = 0", tables_[type].name, filter);
    }
    if (of.type != Type::integer && of.type != Type::decimal) {
      return fmt::format("min({0}){1} < max({0})", of.text, filter);
    }
    return fmt::format("abs({}({}){} % 2) < 1", random_.text({"sum", "sum", "min", "max"}), of.text, filter);
  }

  Keys check(const std::string& rule) {
    Keys keys;
    keys.set("rule", rule);
    if (random_.percent(15)) keys.set("name", "picked");
    keys.set("level", random_.text({"error", "warn", "warn", "warn", "off"}));
    return keys;
  }

  Keys field_keys(const FieldModel& field, std::size_t& start, bool in_group) {
    Keys keys = field.keys;
    if (!field.name.empty()) keys.set("name", field.name);
    if (field.role == Role::data && start > 1 && !in_group && random_.percent(6)) keys.set_json("output", "false");
    if (field.gap > 0) keys.set("start", start + field.gap);
    if (field.role == Role::group) {
      add_group_keys(field, keys);
    } else if (field.rest) {
      keys.set("width", "rest");
    } else if (model_.format == Format::fixed && field.role != Role::derived) {
      keys.set("width", field.width);
    }
    start += field.gap + widest(field);
    return keys;
  }

  void add_group_keys(const FieldModel& group, Keys& keys) {
    const auto type = static_cast<std::size_t>(std::ranges::find(tables_, group.name, &Table::name) - tables_.begin());
    if (model_.format != Format::keyvalue) keys.set("fields", fields_of(type, group.fields));
    if (!sometimes(30)) return;
    keys.set("where", condition(term(type)));
    features_.insert("where of a group");
  }

  Keys derived_keys(std::size_t type, const std::string& name, const Term& value) {
    Keys keys;
    keys.set("name", name);
    keys.set("expr", value.text);
    if (sometimes(8)) {
      keys.set_json("required", "true");
    } else if (sometimes(20)) {
      keys.set("on_error", "null");
    }
    if (value.type == Type::integer && sometimes(15)) keys.set("default", "5");
    tables_[type].terms.push_back({name, value.type});
    return keys;
  }

  std::vector<Keys> fields_of(std::size_t type, const std::vector<FieldModel>& listed) {
    const bool in_group = type >= model_.records.size();
    std::vector<Keys> before;
    std::vector<Keys> after;
    if (!in_group && model_.records[type].other_keys) {
      before = {derived_keys(type, "k", {"key"}), derived_keys(type, "v", {"value"})};
    }
    for (int i = 0; sometimes(45); ++i) {
      const std::string name = fmt::format("{}{}", in_group ? 'e' : 'd', i);
      std::vector<Keys>& side = random_.percent(70) ? after : before;
      side.insert(&side == &after ? side.end() : side.begin(), derived_keys(type, name, derivation(term(type))));
    }
    std::size_t start = 1;
    for (const FieldModel& field : listed) before.push_back(field_keys(field, start, in_group));
    before.insert(before.end(), after.begin(), after.end());
    return before;
  }

  std::vector<Keys> checks_of(std::size_t type) {
    const RecordModel& record = model_.records[type];
    std::vector<Keys> checks;
    while (sometimes(25)) checks.push_back(check(condition(term(type))));
    const auto test_within = [&](std::size_t of) {
      checks.push_back(check(total_test(random_.pick(tables_within(of)))));
    };
    if (!record.children.empty() && sometimes(40)) test_within(random_.pick(record.children));
    while (tables_within(type).size() > 1 && sometimes(45)) test_within(type);
    if (!record.counted) return checks;
    const RecordModel& counted = model_.records[*record.counted];
    checks.emplace_back().set("rule", "n = count(" + counted.name + ')');
    if (std::ranges::count(counted.fields, Role::amount, &FieldModel::role) > 0)
      checks.emplace_back().set("rule", "total = sum(" + counted.name + ".amount)");
    if (sometimes(50)) test_within(*record.counted);
    return checks;
  }

  Keys record_keys(std::size_t type) {
    const RecordModel& record = model_.records[type];
    Keys keys = record.keys;
    keys.set("name", record.name);
    if (record.header) keys.set_json("header", record.exact ? R"("exact")" : "true");
    if (!record.conditions.empty()) keys.set("when", fmt::format("{}", fmt::join(record.conditions, " and ")));
    if (record.other_keys) keys.set_json("other_keys", "true");
    std::vector<std::string> parents;
    for (const std::size_t parent : record.parents) parents.push_back(model_.records[parent].name);
    if (!parents.empty()) keys.set("parent", parents);
    const bool tagged = std::ranges::count(record.fields, Role::tag, &FieldModel::role) > 0;
    if (record.header && !tagged && model_.records.size() == 1 && plain_ && random_.percent(40)) return keys;
    if (model_.format != Format::keyvalue && record.pattern_start.empty() && random_.percent(8)) {
      keys.set_json("ragged", model_.ragged ? "false" : "true");
    }
    const bool ignored = model_.records.size() > 1 && !record.counted && !record.other_keys &&
                         tables_within(type).size() == 1 && random_.percent(8);
    const std::vector<FieldModel> listed = record.pattern_start.empty() ? record.fields : std::vector<FieldModel>{};
    if (const auto fields = fields_of(type, listed); !fields.empty()) keys.set("fields", fields);
    if (ignored) {
      keys.set_json("ignore", "true");
      return keys;
    }
    if (sometimes(18)) keys.set("where", condition(term(type)));
    if (const auto checks = checks_of(type); !checks.empty()) keys.set("checks", checks);
    return keys;
  }

  Random& random_;
  Model model_;
  Features& features_;
  bool plain_;                 // With no expressions but a trailer's.
  std::vector<Table> tables_;  // The records, and then the groups.
};

}  // namespace

std::string write_layout(Random& random, Model model, Features& features) {
  return Writer{random, std::move(model), features}.write();
}

}  // namespace rowcall::reference
