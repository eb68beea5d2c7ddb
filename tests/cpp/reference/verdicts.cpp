// Each record among the others: parents, derived fields, `where`, row checks, and what becomes of it.
#include <algorithm>

#include "file.hpp"

namespace rowcall::reference {
namespace {

class Judge {
 public:
  explicit Judge(File& file) : file_(file), plan_(file.plan), open_(plan_.scopes.size()) {
    file_.latest.resize(plan_.records.size());
  }

  void take(Record& record) {
    if (!record.type) {
      std::ranges::fill(open_, nullptr);
      ++file_.outcome.report.lines.unknown;
      return reject(record, {});
    }
    const RecordPlan& plan = plan_.records[*record.type];
    const Record* const parent = plan.parent_scope ? open_[*plan.parent_scope] : nullptr;
    record.verdict = verdict_on(record, plan, parent);
    work_out_shares(record);
    deliver(record, plan, parent);
    for (std::size_t scope = 0; scope < open_.size(); ++scope) {
      if (has(plan_.scopes[scope].closers, *record.type)) open_[scope] = nullptr;
      if (has(plan_.scopes[scope].openers, *record.type)) open_[scope] = &record;
    }
    file_.latest[*record.type] = &record;
  }

 private:
  Verdict verdict_on(Record& record, const RecordPlan& plan, const Record* parent) {
    const Record derived = derive(record, plan);
    record.cells = derived.cells;
    const bool orphaned = !plan.parents.empty() && (parent == nullptr || parent->verdict == Verdict::rejected);
    const bool follows_parent =
        (parent != nullptr && parent->verdict == Verdict::skipped) || (plan.other_keys && orphaned);
    if (record.unread || !plan.table) return record.unread || follows_parent ? Verdict::skipped : Verdict::kept;
    for (const Fault& fault : record.forgiven) note(Level::warn, record, fault);
    if (record.fault) return Verdict::rejected;
    warn_of(derived, detail::Phase::local);
    if (follows_parent) return Verdict::skipped;
    if (orphaned) {
      record.fail(Code::orphan);
      return Verdict::rejected;
    }
    warn_of(derived, detail::Phase::linked);
    if (plan.where) {
      const Cell wanted = evaluate(file_, *plan.where, record);
      if (failed(wanted.state)) record.fail(Code::value);
      if (!is_true(wanted)) return record.fault ? Verdict::rejected : Verdict::skipped;
    }

    record.fault = derived.fault;
    for (const detail::RowCheck& check : plan.checks) {
      const Level level = file_.level(check.name, check.level);
      if (record.fault || level == Level::off) continue;
      const Cell result = evaluate(file_, check.rule, record);
      if (is_true(result) || result.state == State::null) continue;
      if (level == Level::error) record.fail(Code::check);
      if (level == Level::warn) note(level, record, {Code::check});
    }
    return record.fault ? Verdict::rejected : Verdict::kept;
  }

  /// The record with its derived fields, and with their faults and warnings alone, in the layout's order.
  Record derive(Record record, const RecordPlan& plan) const {
    std::vector<Cell> unsettled = record.cells;
    for (const std::size_t i : plan.derived) {
      record.cells[i] = unsettled[i] = evaluate(file_, *plan.fields[i].formula, record);
      settle(plan.fields[i], record.cells[i], record);
    }
    record.fault.reset();
    record.forgiven.clear();
    for (std::size_t i = 0; i < plan.fields.size(); ++i) {
      // A deferred field fails only with a field that it reads, and that one is blamed.
      const Field& field = plan.fields[i];
      if (field.formula && field.phase != detail::Phase::deferred) settle(field, unsettled[i], record);
    }
    return record;
  }

  void note(Level level, const Record& record, const Fault& fault) {
    const std::uint64_t line = fault.place ? file_.document.line_at(*fault.place) + 1 : record.line();
    file_.note(level, fault.code, line, record.type ? plan_.records[*record.type].name : "", fault.field);
  }

  void warn_of(const Record& derived, detail::Phase phase) {
    for (const Fault& fault : derived.forgiven) {
      const auto field = std::ranges::find(plan_.records[*derived.type].fields, fault.field, &Field::name);
      if (field->phase == phase) note(Level::warn, derived, fault);
    }
  }

  void work_out_shares(Record& record) const {
    for (const detail::Total& total : plan_.totals) {
      Cell& share = record.shares.emplace_back();
      if (total.record != record.type) continue;
      const Cell counts = total.filter ? evaluate(file_, *total.filter, record) : Cell{true};
      if (failed(counts.state)) share = counts;
      if (is_true(counts)) share = total.argument ? evaluate(file_, *total.argument, record) : counts;
    }
    for (const detail::GroupCheck& check : plan_.group_checks) {
      std::vector<Cell>& stated = record.stated.emplace_back();
      if (check.owner != record.type) continue;
      for (const Formula& formula : check.stated) stated.push_back(evaluate(file_, formula, record));
    }
  }

  void deliver(const Record& record, const RecordPlan& plan, const Record* parent) {
    RecordCounts& counts = file_.outcome.report.records[*record.type];
    ++counts.read;
    switch (plan.table ? record.verdict : Verdict::skipped) {
      case Verdict::kept: ++counts.kept; return keep(record, plan, parent);
      case Verdict::rejected: ++counts.rejected; return reject(record, plan.name);
      case Verdict::skipped: ++counts.skipped; return;
    }
  }

  void keep(const Record& record, const RecordPlan& plan, const Record* parent) {
    std::vector<Value> values;
    for (std::size_t i = 0; plan_.tables[*plan.table].from_header && i < file_.header->names.size(); ++i) {
      values.push_back(piece_cell(record, i).value);
    }
    for (std::size_t i = 0; i < plan.fields.size(); ++i) {
      if (plan.fields[i].output) values.push_back(record.cells[i].value);
    }
    if (plan.has_children) values.emplace_back(static_cast<std::int64_t>(record.line()));
    if (parent != nullptr) values.emplace_back(static_cast<std::int64_t>(parent->line()));
    file_.outcome.records.push_back(describe_row(plan.name, values));
  }

  void reject(const Record& record, const std::string& name) {
    const auto& [code, field, place] = *record.fault;
    const std::size_t begin = file_.begin(record);
    const std::string raw = file_.document.raw(begin, file_.end(record));
    file_.outcome.records.push_back(
        describe_reject({record.line(), file_.document.offsets[begin], name, field, code, {}, raw}));
    note(Level::error, record, *record.fault);
    ++file_.outcome.report.rejected;
  }

  File& file_;
  const Plan& plan_;
  std::vector<const Record*> open_;  // For each scope: the parent that children may still join.
};

}  // namespace

void judge_records(File& file) {
  Judge judge{file};
  for (Record& record : file.records) judge.take(record);
}

}  // namespace rowcall::reference
