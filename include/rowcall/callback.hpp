// The machinery behind `Parser::on`. A handler loops over many records, so that its callback is inlined.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <rowcall/record.hpp>
#include <rowcall/report.hpp>

namespace rowcall {

/// What a callback may return.
enum class Flow : std::uint8_t { proceed, stop };

/// Binds a column to a member of a struct: `Member{"payee", &Entry::payee}`.
template <class Struct, class T>
struct Member {
  std::string_view column;
  T Struct::* pointer;
};

template <class Struct, class T>
Member(std::string_view, T Struct::*) -> Member<Struct, T>;

namespace detail {

/// What a callback asks of one column.
struct Need {
  Type type = Type::text;
  bool takes_null = false;
};

template <class... T>
inline constexpr std::array<Need, sizeof...(T)> needs_of{Need{CellAs<T>::type, CellAs<T>::takes_null}...};

/// What one batch holds for one handler.
struct Share {
  const Columns* columns = nullptr;
  std::span<const Column> named;  ///< The columns that `on` named, in its order.
  std::span<const Reject> rejects;
};

class Handler {
 public:
  virtual ~Handler() = default;
  /// Calls back for the rows, or rejects, [begin, end).
  virtual Flow deliver(const Share& share, std::size_t begin, std::size_t end) = 0;
};

/// Unlike `std::function`, takes callbacks that cannot be copied.
template <class Loop>
std::unique_ptr<Handler> make_handler(Loop loop) {
  class Holder final : public Handler {
   public:
    explicit Holder(Loop&& held) : loop_(std::move(held)) {}
    Flow deliver(const Share& share, std::size_t begin, std::size_t end) override { return loop_(share, begin, end); }

   private:
    Loop loop_;
  };
  return std::make_unique<Holder>(std::move(loop));
}

template <class Callback, class... Arguments>
Flow call(Callback& callback, Arguments&&... arguments) {
  using Result = std::invoke_result_t<Callback&, Arguments...>;
  if constexpr (std::is_void_v<Result>) {
    callback(std::forward<Arguments>(arguments)...);
    return Flow::proceed;
  } else {
    static_assert(std::is_same_v<Result, Flow>, "a callback returns nothing or a rowcall::Flow");
    return callback(std::forward<Arguments>(arguments)...);
  }
}

template <class Step>
Flow until_stopped(std::size_t begin, std::size_t end, Step step) {
  for (std::size_t row = begin; row < end; ++row) {
    if (step(row) == Flow::stop) return Flow::stop;
  }
  return Flow::proceed;
}

template <class... T>
struct Parameters {
  static constexpr const auto& needs = needs_of<T...>;

  template <class Callback, std::size_t... I>
  static std::unique_ptr<Handler> handler(Callback callback, std::index_sequence<I...> /*places*/) {
    return make_handler([held = std::move(callback)](const Share& share, std::size_t begin, std::size_t end) mutable {
      // A copy that the callback cannot reach, so its pointers stay in registers.
      const std::array<Column, sizeof...(I)> columns{share.named[I]...};
      return until_stopped(
          begin, end, [&]([[maybe_unused]] std::size_t row) { return call(held, cell_as<T>(columns[I], row)...); });
    });
  }
};

template <class Result, class... T>
Parameters<std::remove_cvref_t<T>...> parameters_in(const std::function<Result(T...)>&);

/// Has one call operator, which is not a template.
template <class Callback>
concept HasParameters = requires(Callback callback) { std::function{callback}; };

template <class Callback>
using ParametersOf = decltype(parameters_in(std::declval<decltype(std::function{std::declval<Callback>()})>()));

template <class Struct, class... T, class Callback, std::size_t... I>
std::unique_ptr<Handler> struct_handler(std::tuple<T Struct::*...> pointers, Callback callback,
                                        std::index_sequence<I...> /*places*/) {
  return make_handler([pointers, held = std::move(callback), object = Struct{}](const Share& share, std::size_t begin,
                                                                                std::size_t end) mutable {
    const std::array<Column, sizeof...(I)> columns{share.named[I]...};
    return until_stopped(begin, end, [&](std::size_t row) {
      (CellAs<T>::load(columns[I], row, object.*std::get<I>(pointers)), ...);
      return call(held, std::as_const(object));
    });
  });
}

template <class Callback>
std::unique_ptr<Handler> record_handler(Callback callback) {
  return make_handler([held = std::move(callback)](const Share& share, std::size_t begin, std::size_t end) mutable {
    return until_stopped(begin, end, [&](std::size_t row) { return call(held, Record(*share.columns, row)); });
  });
}

template <class Callback>
std::unique_ptr<Handler> columns_handler(Callback callback) {
  return make_handler([held = std::move(callback)](const Share& share, std::size_t, std::size_t) mutable {
    return call(held, *share.columns);
  });
}

template <class Callback>
std::unique_ptr<Handler> reject_handler(Callback callback) {
  return make_handler([held = std::move(callback)](const Share& share, std::size_t begin, std::size_t end) mutable {
    return until_stopped(begin, end, [&](std::size_t index) { return call(held, share.rejects[index]); });
  });
}

}  // namespace detail

}  // namespace rowcall
