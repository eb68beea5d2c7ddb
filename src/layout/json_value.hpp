// A JSON value with its path, read as the type that a key needs. Whatever does not fit throws `LayoutError`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "layout/json.hpp"
#include "layout/path.hpp"

namespace rowcall::detail {

/// Refers to its parent, which must outlive it, so that a path is spelled out only for an error.
class JsonValue {
 public:
  explicit JsonValue(const Json& json, const JsonValue* parent = nullptr) : json_(&json), parent_(parent) {}

  Path path() const;
  bool is(Json::Kind kind) const { return json_->kind == kind; }
  bool is(std::string_view word) const { return is(Json::Kind::string) && json_->text == word; }
  [[noreturn]] void expected(std::string_view what) const;

  const std::string& text() const;
  /// A string, or a number or bool as it was written.
  const std::string& scalar() const;
  bool flag() const;
  std::size_t count(std::string_view what = "a whole number") const;
  int small_count() const;

  /// Which of `words` it is.
  std::size_t index_in(std::span<const std::string_view> words) const;

  /// `words` are in the order of the enumerators, from `first`.
  template <class Enum>
  Enum choice(std::initializer_list<std::string_view> words, Enum first = {}) const {
    return static_cast<Enum>(static_cast<std::size_t>(first) + index_in(words));
  }

  template <class Read>
  auto list(Read read) const {
    if (!is(Json::Kind::array)) expected("a list");
    std::vector<std::invoke_result_t<Read, const JsonValue&>> values;
    values.reserve(json_->items.size());
    for (const Json& item : json_->items) values.push_back(read(JsonValue{item, this}));
    return values;
  }

  /// One value, or a list of them that is not empty.
  std::vector<std::string> one_or_more(const std::string& (JsonValue::*read)() const) const;

  template <class Target>
  struct Key {
    std::string_view name;
    void (*read)(Target&, const JsonValue&);
  };

  /// Reads each member into `target` by its entry in `keys`. Returns the keys that were there.
  template <class Target>
  std::vector<std::string_view> members(Target& target, std::type_identity_t<std::span<const Key<Target>>> keys) const {
    if (!is(Json::Kind::object)) expected("an object");
    std::vector<std::string_view> written;
    written.reserve(json_->items.size());
    for (const Json& item : json_->items) {
      const JsonValue member{item, this};
      if (std::ranges::count(written, item.key) != 0) member.path().fail("this key is given twice");
      written.emplace_back(item.key);
      if (const auto key = std::ranges::find(keys, item.key, &Key<Target>::name); key != keys.end()) {
        key->read(target, member);
      } else if (item.key == "description") {
        member.text();
      } else {
        std::vector<std::string_view> known{"description"};
        for (const auto& other : keys) known.push_back(other.name);
        member.unknown_key(known);
      }
    }
    return written;
  }

 private:
  [[noreturn]] void unknown_key(std::span<const std::string_view> known) const;

  const Json* json_;
  const JsonValue* parent_;
};

}  // namespace rowcall::detail
