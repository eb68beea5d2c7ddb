// A model as JSON, with random derived fields, conditions and checks.
#include <fmt/format.h>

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
  Writer(Random& random, Model model) : random_(random), model_(std::move(model)), plain_(random.percent(30)) {
    for (const RecordModel& record : model_.records) {
      std::vector<Term>& terms = terms_.emplace_back();
      for (const FieldModel& field : record.fields) {
        if (!field.name.empty()) terms.push_back({field.name, field.type});
      }
    }
  }

  std::string write() {
    std::vector<Keys> records;
    for (std::size_t type = 0; type < model_.records.size(); ++type) records.push_back(record_keys(type));
    if (sometimes(25)) model_.keys.set("checks", std::vector{check(total_test(random_.below(records.size())))});
    model_.keys.set("records", records);
    return model_.keys.json();
  }

 private:
  bool sometimes(double chance) { return !plain_ && random_.percent(chance); }

  Term qualified(std::size_t type) {
    const Term term = random_.pick(terms_[type]);
    return {model_.records[type].name + '.' + term.text, term.type};
  }

  Term term(std::size_t type) {
    const std::vector<std::size_t>& parents = model_.records[type].parents;
    const std::size_t other = parents.empty() || random_.percent(40) ? random_.below(terms_.size()) : parents[0];
    if (!terms_[other].empty() && random_.percent(30)) return qualified(other);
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
    return random_.pick(terms_[type]);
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
    const Term of = qualified(type);
    const std::string filter = random_.percent(30) ? " filter (where " + condition(qualified(type)) + ')' : "";
    if (random_.percent(20)) return random_.text({"count(*) % 2 = 0", "lines() % 2 = 0", "lines() = count(*)"});
    if (random_.percent(25) || of.type == Type::boolean) {
      return fmt::format("count({}){} % 2 = 0", model_.records[type].name, filter);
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

  Keys field_keys(const FieldModel& field, std::size_t& start) {
    Keys keys = field.keys;
    if (!field.name.empty()) keys.set("name", field.name);
    if (field.role == Role::data && start > 1 && random_.percent(6)) keys.set_json("output", "false");
    if (field.gap > 0) keys.set("start", start + field.gap);
    if (field.rest) {
      keys.set("width", "rest");
    } else if (model_.format == Format::fixed) {
      keys.set("width", field.width);
    }
    start += field.gap + field.width;
    return keys;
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
    terms_[type].push_back({name, value.type});
    return keys;
  }

  std::vector<Keys> fields_of(std::size_t type) {
    const RecordModel& record = model_.records[type];
    std::vector<Keys> fields;
    std::size_t start = 1;
    for (const FieldModel& field : record.fields) {
      if (record.pattern_start.empty()) fields.push_back(field_keys(field, start));
    }
    if (record.other_keys) fields = {derived_keys(type, "k", {"key"}), derived_keys(type, "v", {"value"})};
    for (int i = 0; sometimes(45); ++i) {
      const auto place = static_cast<std::ptrdiff_t>(random_.percent(70) ? fields.size() : 0);
      fields.insert(fields.begin() + place, derived_keys(type, fmt::format("d{}", i), derivation(term(type))));
    }
    return fields;
  }

  std::vector<Keys> checks_of(std::size_t type) {
    const RecordModel& record = model_.records[type];
    std::vector<Keys> checks;
    while (sometimes(25)) checks.push_back(check(condition(term(type))));
    if (!record.children.empty() && sometimes(40)) checks.push_back(check(total_test(random_.pick(record.children))));
    if (!record.counted) return checks;
    const RecordModel& counted = model_.records[*record.counted];
    checks.emplace_back().set("rule", "n = count(" + counted.name + ')');
    if (counted.fields.back().role == Role::amount)
      checks.emplace_back().set("rule", "total = sum(" + counted.name + ".amount)");
    if (sometimes(50)) checks.push_back(check(total_test(*record.counted)));
    return checks;
  }

  Keys record_keys(std::size_t type) {
    const RecordModel& record = model_.records[type];
    Keys keys = record.keys;
    keys.set("name", record.name);
    if (record.header) keys.set_json("header", record.exact ? R"("exact")" : "true");
    if (record.other_keys) keys.set_json("other_keys", "true");
    std::vector<std::string> parents;
    for (const std::size_t parent : record.parents) parents.push_back(model_.records[parent].name);
    if (!parents.empty()) keys.set("parent", parents);
    const bool tagged = std::ranges::count(record.fields, Role::tag, &FieldModel::role) > 0;
    if (record.header && !tagged && model_.records.size() == 1 && plain_ && random_.percent(40)) return keys;
    if (model_.format != Format::keyvalue && record.pattern_start.empty() && random_.percent(8)) {
      keys.set_json("ragged", model_.ragged ? "false" : "true");
    }
    const bool ignored = model_.records.size() > 1 && !record.counted && !record.other_keys && random_.percent(8);
    if (const auto fields = fields_of(type); !fields.empty()) keys.set("fields", fields);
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
  bool plain_;                            // With no expressions but a trailer's.
  std::vector<std::vector<Term>> terms_;  // For each record: its named fields.
};

}  // namespace

std::string write_layout(Random& random, Model model) { return Writer{random, std::move(model)}.write(); }

}  // namespace rowcall::reference
