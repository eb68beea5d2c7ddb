// Each record among the others: parents, derived fields, `where`, row checks, and what becomes of it.
#include <algorithm>

#include "file.hpp"

namespace rowcall::reference {
namespace {

bool descends_from(const Plan& plan, std::size_t type, std::size_t ancestor) {
  return std::ranges::any_of(plan.records[type].parents, [&](std::size_t parent) {
    return parent == ancestor || descends_from(plan, parent, ancestor);
  });
}

class Judge {
 public:
  explicit Judge(File& file) : file_(file), plan_(file.plan), open_(plan_.records.size()) {
    file_.latest.resize(plan_.records.size());
  }

  void take(Record& record) {
    if (!record.type) {
      std::ranges::fill(open_, nullptr);
      ++file_.outcome.report.lines.unknown;
      return reject(record, {});
    }
    const RecordPlan& plan = plan_.records[*record.type];
    const Record* const parent = parent_of(plan);
    record.verdict = verdict_on(record, plan, parent);
    work_out_shares(record);
    deliver(record, plan, parent);
    for (std::size_t type = 0; type < open_.size(); ++type) {
      if (descends_from(plan_, type, *record.type)) open_[type] = nullptr;
    }
    open_[*record.type] = file_.latest[*record.type] = &record;
  }

 private:
  /// The latest record of any of its parent types, if that one's group is still open.
  const Record* parent_of(const RecordPlan& plan) const {
    const Record* latest = nullptr;
    for (const std::size_t type : plan.parents) latest = std::max(latest, file_.latest[type], std::less{});
    return latest != nullptr ? open_[*latest->type] : nullptr;
  }

  Verdict verdict_on(Record& record, const RecordPlan& plan, const Record* parent) {
    if (record.unread) std::ranges::fill(record.cells, Cell{State::unreadable});
    const bool orphaned = !plan.parents.empty() && (parent == nullptr || parent->verdict == Verdict::rejected);
    if (orphaned) record.fail(Code::orphan);
    const Record derived = derive(record, plan);
    record.cells = derived.cells;
    if (!plan.table || record.unread || (plan.other_keys && orphaned)) return Verdict::skipped;
    warn_of(record, plan);
    if (record.fault) return Verdict::rejected;
    if (parent != nullptr && parent->verdict == Verdict::skipped && plan_.records[*parent->type].table) {
      return Verdict::skipped;
    }
    if (plan.where) {
      const Cell wanted = evaluate(file_, *plan.where, record);
      if (failed(wanted.state)) record.fail(Code::value);
      if (!is_true(wanted)) return record.fault ? Verdict::rejected : Verdict::skipped;
    }
    warn_of(derived, plan);
    record.fault = derived.fault;
    for (const detail::RowCheck& check : plan.checks) {
      const Level level = file_.level(check.name, check.level);
      if (record.fault || level == Level::off) continue;
      const Cell result = evaluate(file_, check.rule, record);
      if (is_true(result) || result.state == State::null) continue;
      if (level == Level::error) record.fail(Code::check);
      if (level == Level::warn) file_.note(level, Code::check, record.line(), plan.name);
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
      if (plan.fields[i].formula) settle(plan.fields[i], unsettled[i], record);
    }
    return record;
  }

  void warn_of(const Record& record, const RecordPlan& plan) {
    for (const std::string& field : record.forgiven)
      file_.note(Level::warn, Code::value, record.line(), plan.name, field);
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
    switch (record.verdict) {
      case Verdict::kept: ++counts.kept; return keep(record, plan, parent);
      case Verdict::rejected: ++counts.rejected; return reject(record, plan.name);
      case Verdict::skipped: ++counts.skipped; return;
    }
  }

  void keep(const Record& record, const RecordPlan& plan, const Record* parent) {
    std::vector<Value> values;
    for (std::size_t i = 0; plan_.tables[*plan.table].from_header && i < file_.header.size(); ++i) {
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
    const auto& [code, field] = *record.fault;
    const std::size_t begin = file_.begin(record);
    const std::string raw = file_.document.raw(begin, file_.end(record));
    file_.outcome.records.push_back(
        describe_reject({record.line(), file_.document.offsets[begin], name, field, code, {}, raw}));
    file_.note(Level::error, code, record.line(), name, field);
    ++file_.outcome.report.rejected;
  }

  File& file_;
  const Plan& plan_;
  std::vector<const Record*> open_;  // For each type: the record that children may still join.
};

}  // namespace

void judge_records(File& file) {
  Judge judge{file};
  for (Record& record : file.records) judge.take(record);
}

}  // namespace rowcall::reference
