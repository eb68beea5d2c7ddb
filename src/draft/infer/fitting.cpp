#include "draft/infer/fitting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <utility>

#include <rowcall/errors.hpp>

#include "draft/infer/nesting.hpp"

namespace rowcall::detail::infer {
namespace {

constexpr int most_rounds = 6;
constexpr std::size_t most_strays_bytes = std::size_t{256} << 10U;
/// After so many, a pass has seen enough.
constexpr std::uint64_t most_rejects = 100'000;

struct Misfits {
  std::uint64_t count = 0;
  std::string strays;                     ///< Some of each kind, as lines.
  std::set<std::string> repeated_fields;  ///< Whose key comes twice in a set.
  std::string uneven_record;              ///< The first with another number of fields.
  std::uint64_t uneven_line = 0;
};

Misfits misfits_of(const Input& input, const LayoutSpec& spec) {
  Misfits misfits;
  std::multiset<std::string> kinds;
  static_cast<void>(input.read(Layout{spec}, {.rows = false}, [&](const Batch& batch) {
    for (const Reject& reject : batch.rejects) {
      ++misfits.count;
      if (reject.code == Code::duplicate_key) misfits.repeated_fields.emplace(reject.field);
      if (reject.code == Code::field_count && misfits.uneven_line == 0) {
        misfits.uneven_record = reject.record;
        misfits.uneven_line = reject.line;
      }
      const bool shows_shape =
          reject.code == Code::unknown_record || reject.code == Code::field_count || reject.code == Code::quote;
      if (!shows_shape || misfits.strays.size() + reject.raw.size() > most_strays_bytes) continue;
      std::string kind = fmt::format("{} {}", reject.raw.substr(0, 4), reject.record.empty() ? "" : reject.message);
      if (kinds.count(kind) == 5) continue;
      kinds.insert(std::move(kind));
      misfits.strays.append(reject.raw) += '\n';
    }
    return misfits.count < most_rejects;
  }));
  return misfits;
}

Sketch sketch_in_encoding(const Input& input, const Sample& sample) {
  Sketch sketch = sketch_of(sample);
  if (input.options().encoding) sketch.spec.encoding = *input.options().encoding;
  return sketch;
}

void let_keys_repeat(const Misfits& misfits, Sketch& sketch) {
  for (RecordSpec& record : sketch.spec.records) {
    for (FieldSpec& field : record.fields) {
      if (misfits.repeated_fields.contains(field.name)) field.repeat = RepeatSpec{.kind = RepeatSpec::Kind::each};
    }
  }
}

}  // namespace

Sketch fitted_sketch(const Input& input) {
  Sample sample = take_sample(input);
  Sketch sketch = sketch_in_encoding(input, sample);
  Misfits misfits = misfits_of(input, sketch.spec);
  // Takes the wider sketch if it leaves less out.
  const auto try_instead = [&](Sketch wider) {
    if (wider.spec.format != sketch.spec.format) return false;
    Misfits fewer = misfits_of(input, wider.spec);
    if (fewer.count >= misfits.count && misfits.repeated_fields.empty() && misfits.count < most_rejects) return false;
    sketch = std::move(wider);
    misfits = std::move(fewer);
    return true;
  };
  const bool has_lines = sketch.spec.format != Format::keyvalue && !sketch.spec.framing;
  for (int round = 0; round < most_rounds && has_lines && !sample.whole && !misfits.strays.empty(); ++round) {
    sample.strays += misfits.strays;
    Sketch wider = sketch_in_encoding(input, sample);
    if (to_json(wider.spec) == to_json(sketch.spec) || !try_instead(std::move(wider))) break;
  }
  for (int round = 0; round < most_rounds && !misfits.repeated_fields.empty(); ++round) {
    Sketch wider = sketch;
    let_keys_repeat(misfits, wider);
    try_instead(std::move(wider));
  }
  if (misfits.uneven_line != 0) {
    Sketch wider = sketch;
    record_named(wider.spec, misfits.uneven_record).ragged = true;
    wider.notes.push_back(fmt::format(R"({} is "ragged", as line {} has another number of fields; if that is damage, )"
                                      "remove the key",
                                      misfits.uneven_record, misfits.uneven_line));
    try_instead(std::move(wider));
  }
  return sketch;
}

}  // namespace rowcall::detail::infer
