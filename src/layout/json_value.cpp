#include "layout/json_value.hpp"

#include <charconv>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "value/text.hpp"

namespace rowcall::detail {

Path JsonValue::path() const {
  if (parent_ == nullptr) return {};
  if (parent_->is(Json::Kind::object)) return parent_->path() / json_->key;
  return parent_->path()[static_cast<std::size_t>(json_ - parent_->json_->items.data())];
}

void JsonValue::expected(std::string_view what) const {
  std::string found = is(Json::Kind::string) ? detail::in_quotes(json_->text) : json_->text;
  if (is(Json::Kind::array)) found = json_->items.empty() ? "an empty list" : "a list";
  if (is(Json::Kind::object)) found = "an object";
  path().fail("expected {}, found {}", what, found);
}

const std::string& JsonValue::text() const {
  if (!is(Json::Kind::string)) expected("text");
  return json_->text;
}

const std::string& JsonValue::scalar() const {
  if (!is(Json::Kind::string) && !is(Json::Kind::number) && !is(Json::Kind::boolean)) {
    expected("text, a number, true or false");
  }
  return json_->text;
}

bool JsonValue::flag() const {
  if (!is(Json::Kind::boolean)) expected("true or false");
  return json_->text == "true";
}

std::size_t JsonValue::count(std::string_view what) const {
  std::size_t number = 0;
  const char* const end = json_->text.data() + json_->text.size();
  const auto [stop, error] = std::from_chars(json_->text.data(), end, number);
  if (!is(Json::Kind::number) || stop != end) expected(what);
  // The largest value stands for "rest".
  if (error != std::errc{} || number == SIZE_MAX) expected("a smaller number");
  return number;
}

int JsonValue::small_count() const {
  const std::size_t number = count();
  if (number > std::size_t{std::numeric_limits<int>::max()}) expected("a smaller number");
  return static_cast<int>(number);
}

std::size_t JsonValue::index_in(std::span<const std::string_view> words) const {
  const auto found = std::ranges::find_if(words, [&](std::string_view word) { return is(word); });
  if (found == words.end()) expected(fmt::format("\"{}\"", fmt::join(words, "\" or \"")));
  return static_cast<std::size_t>(found - words.begin());
}

std::vector<std::string> JsonValue::one_or_more(const std::string& (JsonValue::*read)() const) const {
  if (!is(Json::Kind::array)) return {(this->*read)()};
  if (json_->items.empty()) expected("at least one value");
  return list([&](const JsonValue& item) { return (item.*read)(); });
}

void JsonValue::unknown_key(std::span<const std::string_view> known) const {
  path().fail("unknown key {}{}", detail::in_quotes(json_->key), suggestion(json_->key, known));
}

}  // namespace rowcall::detail
