// Typed callbacks over a layout.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <rowcall/callback.hpp>
#include <rowcall/export.hpp>
#include <rowcall/layout.hpp>
#include <rowcall/options.hpp>
#include <rowcall/record.hpp>
#include <rowcall/report.hpp>

namespace rowcall {

/// Callbacks run on the caller's thread, in file order across record types and rejects. They return nothing or a
/// `Flow`, and what they throw passes through. Views last until the callback returns. Records are provisional until
/// the report says `ok`.
///
/// A parser reads any number of files, one after another. Each record type takes one callback. Misuse throws
/// `UsageError`: a wrong name or type, a call from inside a callback, or a call between `feed` and `finish`.
class ROWCALL_API Parser {
 public:
  explicit Parser(Layout layout, Options options = {});
  Parser(Parser&&) noexcept;
  Parser& operator=(Parser&&) noexcept;
  ~Parser();

  /// One parameter for each named column. A column that can be null needs a `std::optional`.
  template <class Callback>
  Parser& on(std::string_view record, const std::vector<std::string_view>& columns, Callback callback) {
    static_assert(detail::HasParameters<Callback>, "the callback must spell out its parameters' types, without auto");
    using Parameters = detail::ParametersOf<Callback>;
    return add(record, columns, Parameters::needs,
               Parameters::handler(std::move(callback), std::make_index_sequence<Parameters::needs.size()>{}));
  }

  /// The callback takes a `const Struct&`, whose other members keep their defaults.
  template <class Struct, class... T, class Callback>
  Parser& on(std::string_view record, const std::tuple<Member<Struct, T>...>& members, Callback callback) {
    const auto bind = [&](const auto&... member) -> Parser& {
      return add(record, {member.column...}, detail::needs_of<T...>,
                 detail::struct_handler(std::make_tuple(member.pointer...), std::move(callback),
                                        std::index_sequence_for<T...>{}));
    };
    return std::apply(bind, members);
  }

  /// The callback takes a `const Record&`.
  template <class Callback>
  Parser& on(std::string_view record, Callback callback) {
    return add(record, {}, {}, detail::record_handler(std::move(callback)));
  }

  /// The callback takes a `const Columns&`, never empty. Its calls are in order only among themselves.
  template <class Callback>
  Parser& on_columns(std::string_view record, Callback callback) {
    return add_for_columns(record, detail::columns_handler(std::move(callback)));
  }

  /// The callback takes a `const Reject&`.
  template <class Callback>
  Parser& on_reject(Callback callback) {
    return add_for_rejects(detail::reject_handler(std::move(callback)));
  }

  /// For the files that follow.
  void set_options(Options options);

  /// Throws `IoError` if the file cannot be read. Bad data is in the report.
  Report parse_file(const std::filesystem::path& path);
  Report parse(std::string_view bytes);

  /// Delivers every record that is certainly complete, and keeps no pointer to `bytes`. Once a callback has stopped
  /// or thrown, it ignores its bytes and gives `Flow::stop` until `finish`.
  Flow feed(std::string_view bytes);
  /// Delivers what `feed` held back, and ends that file.
  Report finish();

 private:
  Parser& add(std::string_view record, const std::vector<std::string_view>& columns,
              std::span<const detail::Need> needs, std::unique_ptr<detail::Handler> handler);
  Parser& add_for_columns(std::string_view record, std::unique_ptr<detail::Handler> handler);
  Parser& add_for_rejects(std::unique_ptr<detail::Handler> handler);

  struct Inner;
  Inner& outside_callbacks();
  Inner& between_files();

  std::unique_ptr<Inner> inner_;
};

}  // namespace rowcall
