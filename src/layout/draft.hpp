// A plan in the making, and the steps that make it, in the order in which `compile` takes them.
#pragma once

#include <bitset>
#include <cstddef>
#include <vector>

#include "layout/names.hpp"
#include "layout/path.hpp"
#include "layout/plan.hpp"

namespace rowcall::detail {

using RecordSet = std::bitset<max_record_types>;

struct Draft {
  Plan plan;
  Names record_names;
  Names param_names;
  std::vector<Names> field_names;    ///< For each record.
  std::vector<RecordSet> ancestors;  ///< For each record.

  /// A record's captures stand before its listed fields.
  std::size_t capture_count(std::size_t record) const {
    const auto& pattern = plan.records[record].pattern;
    return pattern ? pattern->captures().size() : 0;
  }
};

/// The keys of the whole file: sizes, marks, encoding, `file_name` and `params`.
void compile_settings(Draft& draft);

/// Each record and its fields, less their expressions.
void compile_records(Draft& draft);

/// Parents, children and ancestors.
void compile_family(Draft& draft);

/// The fields with `expr`, and the order in which they are worked out.
void compile_derived_fields(Draft& draft);

/// `where`, checks, totals and scopes.
void compile_checks(Draft& draft);

/// `when` and `at`, and that every record can be reached.
void compile_recognition(Draft& draft);

/// What rows need of earlier rows: remembered fields, phases and the order of linking.
void compile_links(Plan& plan);

}  // namespace rowcall::detail
