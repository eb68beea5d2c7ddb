#include "expr/step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "value/in_place.hpp"

namespace rowcall::expr {
namespace {

class Evaluation {
 public:
  Evaluation(std::span<const Operand> inputs, std::size_t rows, detail::Arena& arena)
      : inputs_(inputs), rows_(rows), arena_(arena) {}

  Operand of(const Step& step) {
    if (step.constant) return {detail::column_of(step.type, {&*step.constant, 1}, arena_), true};
    if (!step.kernel) return input(step.slot);
    if (!step.shared) return compute(step);
    const auto known = std::ranges::find(shared_, &step, &Known::first);
    if (known != shared_.end()) return known->second;
    const Operand result = compute(step);
    shared_.emplace_back(&step, result);
    return result;
  }

 private:
  using Known = std::pair<const Step*, Operand>;

  /// Kernels read past a value's end, even in a column with no text at all.
  Operand input(std::size_t slot) const {
    static constexpr std::array<char, detail::Arena::slack> no_text{};
    Operand operand = inputs_[slot];
    if (operand.column.type.kind == Type::text && operand.column.text == nullptr) operand.column.text = no_text.data();
    return operand;
  }

  Operand compute(const Step& step) {
    const std::span arguments = detail::build_each(arena_, step.arguments.size(),
                                                   [&](std::size_t index) { return of(*step.arguments[index]); });
    const bool constant = std::ranges::all_of(arguments, &Operand::constant);
    return {step.kernel({arguments, constant ? 1 : rows_, step.type, arena_}), constant};
  }

  std::span<const Operand> inputs_;
  std::size_t rows_;
  detail::Arena& arena_;
  std::vector<Known> shared_;
};

}  // namespace

StepPtr make_input(const Binding& binding) {
  auto step = std::make_shared<Step>();
  step->type = binding.type;
  step->nullable = binding.nullable;
  step->slot = binding.slot;
  return step;
}

StepPtr make_constant(ValueType type, detail::Cell cell) {
  auto step = std::make_shared<Step>();
  step->type = type;
  step->nullable = cell.state == State::null;
  step->can_fail = failed(cell.state);
  step->constant = std::move(cell);
  return step;
}

StepPtr make_null() {
  auto step = std::make_shared<Step>(*make_constant({}, {}));
  step->untyped = true;
  return step;
}

StepPtr make_step(ValueType type, Steps arguments, Kernel kernel, Effects effects) {
  auto step = std::make_shared<Step>();
  step->type = type;
  step->nullable = effects.nullable.value_or(std::ranges::any_of(arguments, &Step::nullable));
  step->can_fail = effects.can_fail || std::ranges::any_of(arguments, &Step::can_fail);
  step->kernel = std::move(kernel);
  step->arguments = std::move(arguments);
  if (!std::ranges::all_of(step->arguments, [](const StepPtr& argument) { return argument->constant.has_value(); })) {
    return step;
  }
  detail::Arena arena;
  return make_constant(type, detail::cell_at(run(*step, {}, 1, arena).column, 0));
}

StepPtr share(const StepPtr& step) {
  if (!step->kernel || step->shared) return step;
  auto copy = std::make_shared<Step>(*step);
  copy->shared = true;
  return copy;
}

Operand run(const Step& root, std::span<const Operand> inputs, std::size_t rows, detail::Arena& arena) {
  return Evaluation{inputs, rows, arena}.of(root);
}

std::string type_name(const Step& step) {
  if (step.untyped) return "null";
  if (step.type.kind == Type::decimal) return fmt::format("decimal({})", step.type.scale);
  return std::string{name_of(step.type.kind)};
}

}  // namespace rowcall::expr
