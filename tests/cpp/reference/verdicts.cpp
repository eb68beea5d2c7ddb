// Each record among the others: parents, derived fields, `where`, row checks, and what becomes of it.
#include <algorithm>

#include "file.hpp"

namespace rowcall::reference {
namespace {

class Judge {
 public:
  explicit Judge(File& file) : file_(file), plan_(file.plan), open_(file.open) {}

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
    deliver_rows(record);
    for (std::size_t scope = 0; scope < open_.size(); ++scope) {
      if (has(plan_.scopes[scope].closers, *record.type)) open_[scope] = nullptr;
      if (has(plan_.scopes[scope].openers, *record.type)) open_[scope] = &record;
    }
    file_.latest[*record.type] = &record;
  }

 private:
  Verdict verdict_on(Record& record, const RecordPlan& plan, const Record* parent) {
    const Derivation derived = derive(file_, record);
    std::vector<Derivation> rows;
    for (std::size_t row = 0; row < record.rows.size(); ++row) rows.push_back(derive(file_, record, row));
    const bool orphaned = !plan.parents.empty() && (parent == nullptr || parent->verdict == Verdict::rejected);
    const bool follows_parent =
        (parent != nullptr && parent->verdict == Verdict::skipped) || (plan.other_keys && orphaned);
    if (record.unread || !plan.table) return record.unread || follows_parent ? Verdict::skipped : Verdict::kept;
    warn_of(record, record.forgiven);
    if (record.fault) return Verdict::rejected;
    warn_of(record, derived.local);
    for (const Derivation& row : rows) warn_of(record, row.local);
    if (follows_parent) return Verdict::skipped;
    if (orphaned) {
      record.fail(Code::orphan);
      return Verdict::rejected;
    }
    warn_of(record, derived.linked);
    for (const Derivation& row : rows) warn_of(record, row.linked);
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
    for (const std::size_t type : groups_within(plan_, *record.type)) judge_rows(record, type, rows);
    return record.fault ? Verdict::rejected : Verdict::kept;
  }

  void judge_rows(Record& record, std::size_t type, const std::vector<Derivation>& derived) const {
    const RecordPlan& plan = plan_.records[type];
    std::vector<Fault> faults;
    for (std::size_t i = 0; i < record.rows.size(); ++i) {
      GroupRow& row = record.rows[i];
      if (row.type != type || (row.outer && !record.rows[*row.outer].kept)) continue;
      const Cell wanted = plan.where ? evaluate(file_, *plan.where, record, i) : Cell{true};
      if (failed(wanted.state)) record.fail(Code::value);
      row.kept = is_true(wanted);
      if (row.kept && derived[i].fault) faults.push_back(*derived[i].fault);
    }
    std::ranges::stable_sort(faults, {}, [](const Fault& fault) { return fault.code == Code::required; });
    for (const Field& field : plan.fields) {
      const auto fault = std::ranges::find(faults, field.name, &Fault::field);
      if (fault != faults.end()) record.fail(fault->code, fault->field);
    }
  }

  void note(Level level, const Record& record, const Fault& fault) {
    const std::uint64_t line = file_.number(fault.place ? file_.document.line_at(*fault.place) : record.first);
    file_.note(level, fault.code, line, record.type ? plan_.records[*record.type].name : "", fault.field);
  }

  void warn_of(const Record& record, const std::vector<Fault>& forgiven) {
    for (const Fault& fault : forgiven) note(Level::warn, record, fault);
  }

  Cell share_of(const detail::Total& total, const Record& record, RowIndex row) const {
    Cell counts = total.filter ? evaluate(file_, *total.filter, record, row) : Cell{true};
    if (!is_true(counts)) return failed(counts.state) ? counts : Cell{};
    return total.argument ? evaluate(file_, *total.argument, record, row) : counts;
  }

  void work_out_shares(Record& record) const {
    for (const detail::Total& total : plan_.totals) {
      std::vector<Cell>& shares = record.shares.emplace_back();
      if (total.record == record.type) {
        shares.push_back(share_of(total, record, {}));
      } else if (record.rows_unknown && has(groups_within(plan_, *record.type), total.record)) {
        shares.emplace_back(State::unreadable);
      }
      for (std::size_t row = 0; row < record.rows.size(); ++row) {
        if (record.rows[row].type == total.record) shares.push_back(share_of(total, record, row));
      }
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

  void deliver_rows(const Record& record) {
    for (const std::size_t type : groups_within(plan_, *record.type)) {
      const RecordPlan& plan = plan_.records[type];
      RecordCounts& counts = file_.outcome.report.records[type];
      for (const GroupRow& row : record.rows) {
        if (row.type != type) continue;
        const bool kept = row.kept && record.verdict == Verdict::kept;
        ++counts.read;
        ++(kept ? counts.kept : counts.skipped);
        if (!kept) continue;
        std::vector<Value> values;
        add_outputs(plan, row.cells, values);
        values.emplace_back(static_cast<std::int64_t>(file_.number(record)));
        if (row.outer) values.emplace_back(static_cast<std::int64_t>(record.rows[*row.outer].index));
        values.emplace_back(static_cast<std::int64_t>(row.index));
        file_.outcome.records.push_back(describe_row(plan.name, values));
      }
    }
  }

  static void add_outputs(const RecordPlan& plan, const std::vector<Cell>& cells, std::vector<Value>& values) {
    for (std::size_t i = 0; i < plan.fields.size(); ++i) {
      if (plan.fields[i].output) values.push_back(cells[i].value);
    }
  }

  void keep(const Record& record, const RecordPlan& plan, const Record* parent) {
    std::vector<Value> values;
    for (std::size_t i = 0; plan_.tables[*plan.table].from_header && i < file_.header->names.size(); ++i) {
      values.push_back(piece_cell(record, i).value);
    }
    add_outputs(plan, record.cells, values);
    if (plan.has_children) values.emplace_back(static_cast<std::int64_t>(file_.number(record)));
    if (parent != nullptr) values.emplace_back(static_cast<std::int64_t>(file_.number(*parent)));
    file_.outcome.records.push_back(describe_row(plan.name, values));
  }

  void reject(const Record& record, const std::string& name) {
    const auto& [code, field, place] = *record.fault;
    const Document& physical = file_.physical;
    const std::size_t begin = physical.lines[file_.document.lines[record.first].first].begin;
    const std::string raw = physical.raw(begin, physical.lines[file_.document.lines[record.last].last].end);
    file_.outcome.records.push_back(
        describe_reject({file_.number(record), physical.offsets[begin], name, field, code, {}, raw}));
    note(Level::error, record, *record.fault);
    ++file_.outcome.report.rejected;
  }

  File& file_;
  const Plan& plan_;
  std::vector<const Record*>& open_;
};

}  // namespace

void judge(File& file, const Record& record) { Judge{file}.take(file.records.emplace_back(record)); }

}  // namespace rowcall::reference
