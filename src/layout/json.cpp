#include "layout/json.hpp"

#include <algorithm>
#include <cstdint>
#include <new>
#include <vector>

// Its checks in a debug build use memory that it may have failed to get.
#undef SIMDJSON_DEVELOPMENT_CHECKS
#define SIMDJSON_DEVELOPMENT_CHECKS 0
#include <simdjson.h>

#include <rowcall/limits.hpp>
#include <rowcall/values/characters.hpp>

#include "layout/path.hpp"
#include "value/text.hpp"

namespace rowcall::detail {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr std::string_view json_space = " \t\r\n";

// simdjson would judge a number by whether it fits 64 bits.
bool is_json_number(std::string_view text) {
  const auto take = [&](std::string_view one_of) {
    const bool found = !text.empty() && one_of.find(text.front()) != std::string_view::npos;
    if (found) text.remove_prefix(1);
    return found;
  };
  const auto digits = [&] {
    bool any = false;
    while (take("0123456789")) any = true;
    return any;
  };
  take("-");
  if (!take("0") && !digits()) return false;
  if (take(".") && !digits()) return false;
  if (take("eE")) {
    take("+-");
    if (!digits()) return false;
  }
  return text.empty();
}

class TreeReader {
 public:
  explicit TreeReader(std::string_view text) : padded_(text), text_(padded_.data(), padded_.size()) {}

  Json read() {
    if (padded_.data() == nullptr) throw std::bad_alloc();
    const std::size_t first = text_.find_first_not_of(json_space);
    if (first == std::string_view::npos) Path{}.fail("the layout is empty");
    if (!is_utf8(text_)) Path{}.fail("the layout is not UTF-8");
    if (text_[first] != '{') fail_at(&text_[first], "a layout is one object, in { }");
    if (const auto error = parser_.iterate(padded_).get(document_)) {
      if (error == simdjson::MEMALLOC) throw std::bad_alloc();
      if (const char* const open = unclosed_string()) fail_at(open, "this string is not closed, or holds a raw tab");
      Path{}.fail("invalid JSON: {}", simdjson::error_message(error));
    }
    const std::size_t last = text_.find_last_not_of(json_space);
    if (text_[last] != '}') fail_at(&text_[last], "the layout does not end with }");

    Json root;
    read_members(document_.get_object(), root, 0);
    if (const char* more = nullptr; !document_.current_location().get(more) && more <= &text_[last]) {
      fail_at(more, "there is more after the layout's end");
    }
    return root;
  }

 private:
  void read_members(simdjson::simdjson_result<ondemand::object> result, Json& json, std::size_t depth) {
    json.kind = Json::Kind::object;
    ondemand::object object;
    check(std::move(result).get(object));
    for (auto member : object) {
      ondemand::field field;
      check(std::move(member).get(field));
      std::string_view key;
      check(unescape(field.key()).get(key));
      Json& item = json.items.emplace_back();
      item.key = key;
      read_value(field.value(), item, depth + 1);
    }
  }

  void read_items(ondemand::value& value, Json& json, std::size_t depth) {
    json.kind = Json::Kind::array;
    ondemand::array array;
    check(value.get_array().get(array));
    for (auto result : array) {
      ondemand::value item;
      check(std::move(result).get(item));
      read_value(item, json.items.emplace_back(), depth + 1);
    }
  }

  void read_value(ondemand::value& value, Json& json, std::size_t depth) {
    std::string_view token = value.raw_json_token();
    const char* const start = token.data();
    if (depth > max_layout_depth)
      fail_at(start, fmt::format("it is nested more than {} deep (max_layout_depth)", max_layout_depth));
    if (++values_ > max_layout_values)
      Path{}.fail("a layout has at most {} values (max_layout_values)", max_layout_values);
    if (token.starts_with('{')) return read_members(value.get_object(), json, depth);
    if (token.starts_with('[')) return read_items(value, json, depth);
    token = token.substr(0, token.find_last_not_of(json_space) + 1);
    if (token.starts_with('"')) {
      json.kind = Json::Kind::string;
      ondemand::raw_json_string raw;
      if (value.get_raw_json_string().get(raw) != simdjson::SUCCESS || unescape(raw).get(token) != simdjson::SUCCESS)
        fail_at(start, R"(bad escape; a backslash is \\)");
    } else if (token == "true" || token == "false") {
      json.kind = Json::Kind::boolean;
    } else if (is_json_number(token)) {
      json.kind = Json::Kind::number;
    } else if (token != "null") {
      fail_at(start, fmt::format("expected a value, found {}", detail::in_quotes(token)));
    }
    json.text = token;
  }

  /// The view lasts until the next call. simdjson does not notice if it fails to get its own buffer for this.
  simdjson::simdjson_result<std::string_view> unescape(ondemand::raw_json_string raw) {
    std::uint8_t* to = unescaped_.data();
    return parser_.unescape(raw, to);
  }

  void check(simdjson::error_code error) {
    if (error == simdjson::SUCCESS) return;
    const char* place = nullptr;
    if (document_.current_location().get(place) != simdjson::SUCCESS) place = text_.data() + text_.size();
    const bool punctuation = error == simdjson::TAPE_ERROR || error == simdjson::INCOMPLETE_ARRAY_OR_OBJECT;
    fail_at(place, punctuation ? "a comma, colon, quote or bracket is missing or out of place near here"
                               : simdjson::error_message(error));
  }

  // simdjson's first pass says that a string is bad, but not which.
  const char* unclosed_string() const {
    const char* open = nullptr;
    for (std::size_t i = 0; i < text_.size(); ++i) {
      if (text_[i] == '"') open = open == nullptr ? &text_[i] : nullptr;
      if (open != nullptr && static_cast<unsigned char>(text_[i]) < ' ') break;
      if (text_[i] == '\\') ++i;
    }
    return open;
  }

  [[noreturn]] void fail_at(const char* place, std::string_view message) const {
    const std::string_view before = text_.substr(0, static_cast<std::size_t>(place - text_.data()));
    Path{}.fail("invalid JSON at line {}, column {}: {}", std::ranges::count(before, '\n') + 1,
                count_chars(before.substr(before.rfind('\n') + 1)) + 1, message);
  }

  simdjson::padded_string padded_;
  std::string_view text_;
  std::vector<std::uint8_t> unescaped_ = std::vector<std::uint8_t>(text_.size() + simdjson::SIMDJSON_PADDING);
  ondemand::parser parser_;
  ondemand::document document_;
  std::size_t values_ = 0;
};

}  // namespace

Json parse_json_object(std::string_view text) {
  if (text.size() > max_layout_bytes)
    Path{}.fail("a layout is at most {} MiB (max_layout_bytes); is this the data?", max_layout_bytes >> 20U);
  chars::skip(text, chars::byte_order_mark);
  return TreeReader{text}.read();
}

}  // namespace rowcall::detail
