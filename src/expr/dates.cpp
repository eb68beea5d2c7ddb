#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include <rowcall/values/calendar.hpp>
#include <rowcall/values/characters.hpp>

#include "expr/exact.hpp"
#include "expr/literal.hpp"
#include "expr/operations.hpp"
#include "value/text.hpp"

namespace rowcall::expr {
namespace {

using Int = std::int64_t;
using Days = std::int32_t;

struct Unit {
  std::string_view name;
  Int months;
  Int micros;
};

constexpr Unit units[] = {
    {"year", 12, 0},
    {"month", 1, 0},
    {"week", 0, 7 * micros_per_day},
    {"day", 0, micros_per_day},
    {"hour", 0, 3600 * micros_per_second},
    {"minute", 0, 60 * micros_per_second},
    {"second", 0, micros_per_second},
    {"millisecond", 0, 1000},
    {"microsecond", 0, 1},
};

const Unit& unit_named(std::string_view word) {
  const std::string lower =
      detail::to_lower(word.ends_with('s') || word.ends_with('S') ? word.substr(0, word.size() - 1) : word);
  const auto* const unit = std::ranges::find(units, lower, &Unit::name);
  if (unit == std::end(units))
    throw SourceError("an interval is one whole number and one unit, such as interval 3 day");
  return *unit;
}

Checked<Days> checked_date(Wide days) {
  return {static_cast<Days>(days), fault_if(days < first_date.days || days > last_date.days, State::overflow)};
}

Checked<Int> checked_datetime(Wide micros) {
  return {narrow(micros), fault_if(!is_narrow(micros) || !in_calendar(DateTime{narrow(micros)}), State::overflow)};
}

/// A day that the new month lacks becomes its last.
Checked<Int> add_months(DateTime moment, Wide months) {
  const Civil civil = civil_from_days(date_of(moment).days);
  const Wide index = months + civil.year * 12 + civil.month - 1;
  if (index < 12 || index >= 10'000 * 12) return {0, State::overflow};
  const int year = static_cast<int>(index) / 12;
  const int month = static_cast<int>(index) % 12 + 1;
  const Days days = days_from_civil(year, month, std::min(civil.day, days_in_month(year, month)));
  return {days * micros_per_day + time_of(moment).micros};
}

/// Round the clock: 23:00 and two hours is 01:00.
Int add_to_time(Int time, Wide micros) {
  const Wide sum = time + micros;
  return time_of(DateTime{is_narrow(sum) ? narrow(sum) : narrow(sum % micros_per_day)}).micros;
}

Checked<Days> date_from_parts(Int year, Int month, Int day) {
  const auto part = [](Int number) { return static_cast<int>(std::clamp<Int>(number, 0, 10'000)); };
  if (!is_valid_date(part(year), part(month), part(day))) return {0, State::bad_argument};
  return {days_from_civil(part(year), part(month), part(day))};
}

}  // namespace

StepPtr add_temporal(StepPtr a, Sign sign, StepPtr b) {
  const std::string refusal = fmt::format(
      "cannot compute {} {} {}: a date takes + or - an int, - a date, or + a time; for the rest, add an "
      "interval, such as interval 1 day",
      type_name(*a), sign == Sign::plus ? '+' : '-', type_name(*b));
  if (sign == Sign::plus && b->type.kind == Type::date) std::swap(a, b);
  if (b->untyped) b = require(b, Type::integer, {});
  if (sign == Sign::minus) {
    a = adapt(a, *b);
    b = adapt(b, *a);
  }
  if (a->type.kind != Type::date) throw SourceError(refusal);
  if (b->type.kind == Type::integer) {
    const auto add_days = [sign](Days date, Int days) {
      return checked_date(date + Wide{days} * static_cast<int>(sign));
    };
    return make_step({Type::date}, {a, b}, scalar_binary<Days, Int>(add_days), may_fail);
  }
  if (b->type.kind == Type::date && sign == Sign::minus) {
    return make_step({Type::integer}, {a, b}, scalar_binary<Days>([](Days x, Days y) { return Int{x} - y; }));
  }
  if (b->type.kind == Type::time && sign == Sign::plus) {
    const auto combine = [](Days date, Int time) { return narrow(Wide{date} * micros_per_day + time); };
    return make_step({Type::datetime}, {a, b}, scalar_binary<Days, Int>(combine));
  }
  throw SourceError(refusal);
}

StepPtr add_interval(const StepPtr& moment, Sign sign, StepPtr amount, std::string_view unit_name) {
  const StepPtr written = amount;  // Keeps the text that `unit_name` may come to point into.
  if (const auto* const text = written->constant_as<std::string>()) {
    std::string_view number = detail::chars::trim_blanks(*text);
    if (const std::size_t blank = number.find(' '); unit_name.empty() && blank != std::string_view::npos) {
      unit_name = detail::chars::trim_blanks(number.substr(blank));
      number = number.substr(0, blank);
    }
    const Value count = read_as({Type::integer}, number);
    if (count.index() != 0) amount = make_constant({Type::integer}, detail::Cell{count});
  }
  const Unit& unit = unit_named(unit_name);
  amount = require(amount, Type::integer, "an interval's amount");
  const Int months = unit.months * static_cast<Int>(sign);
  const Int micros = unit.micros * static_cast<Int>(sign);
  if (moment->type.kind == Type::time) {
    if (months != 0) throw SourceError("a time has no months or years to add to");
    return make_step(moment->type, {moment, amount}, scalar_binary<Int>([micros](Int time, Int count) {
                       return add_to_time(time, Wide{count} * micros);
                     }));
  }
  if (moment->type.kind < Type::date && !moment->untyped) {
    throw SourceError(
        fmt::format("an interval is added to a date, a time or a datetime, not to {}", type_name(*moment)));
  }
  const StepPtr start = convert(moment, {Type::datetime, 0, moment->type.utc});
  const auto by_months = [months](Int from, Int count) { return add_months(DateTime{from}, Wide{count} * months); };
  const auto by_micros = [micros](Int from, Int count) { return checked_datetime(from + Wide{count} * micros); };
  return make_step(start->type, {start, amount},
                   months != 0 ? scalar_binary<Int>(by_months) : scalar_binary<Int>(by_micros), may_fail);
}

StepPtr make_date(const Steps& arguments) {
  Steps parts;
  for (const StepPtr& argument : arguments)
    parts.push_back(require(argument, Type::integer, "an argument of make_date"));
  const auto kernel = [](const Call& call) {
    return map_rows(call, date_from_parts, Cells<Int>{call.arguments[0]}, Cells<Int>{call.arguments[1]},
                    Cells<Int>{call.arguments[2]});
  };
  return make_step({Type::date}, std::move(parts), kernel, may_fail);
}

StepPtr convert_temporal(const StepPtr& step, ValueType to, Inexact inexact) {
  const bool exact = inexact == Inexact::fails;
  if (step->type.kind == Type::date && to.kind == Type::datetime) {
    return make_step(to, {step}, unary<Days>([](Days date) { return narrow(Wide{date} * micros_per_day); }));
  }
  if (step->type.kind != Type::datetime) return nullptr;
  if (to.kind == Type::datetime) return make_step(to, {step}, unary<Int>([](Int micros) { return micros; }));
  if (to.kind == Type::time) {
    return make_step(to, {step}, unary<Int>([](Int micros) { return time_of(DateTime{micros}).micros; }));
  }
  if (to.kind != Type::date) return nullptr;
  const auto day_of = [exact](Int micros) {
    return Checked<Days>{date_of(DateTime{micros}).days,
                         fault_if(exact && micros % micros_per_day != 0, State::bad_cast)};
  };
  return make_step(to, {step}, unary<Int>(day_of), {.can_fail = exact});
}

}  // namespace rowcall::expr
