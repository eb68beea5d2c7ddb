#include "draft/table/stated_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>
#include <vector>

#include <rowcall/values/characters.hpp>
#include <rowcall/values/time_format.hpp>

#include "draft/pieces.hpp"
#include "draft/table/sheet.hpp"
#include "value/text.hpp"

namespace rowcall::detail::table {
namespace {

using Kind = StatedType::Kind;

/// Of several, the earliest here counts: `alpha numeric` is text, and `numeric date` a date.
constexpr auto type_words = std::to_array<std::pair<Kind, std::string_view>>({
    {Kind::datetime, "datetime timestamp"},
    {Kind::date, "date dt datum fecha"},
    {Kind::time, "time tm"},
    {Kind::text,
     "a an ans x y c char character characters chr text texte texto string str alpha alphabetic alphanum alphanumeric "
     "alphameric alphanumerisch alphanumérique alfanumérico varchar varchar2 nvarchar nchar id blank spaces filler"},
    {Kind::boolean, "bool boolean"},
    {Kind::floating, "float double real"},
    {Kind::amount, "decimal dec amount money currency"},
    {Kind::number,
     "n 9 num numeric numerical numerisch numérique numérico number digit digits int integer bigint smallint"},
});

/// Between blanks, and outside what closes or quotes a phrase.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::string_view token : pieces_of(text, " \t\r\n;=\"'[]")) {
    while (chars::skip_last(token, ".") || chars::skip_last(token, ",") || chars::skip_last(token, ":")) {
    }
    if (chars::skip(token, '(') || token.find('(') == std::string_view::npos) chars::skip_last(token, ")");
    if (!token.empty()) tokens.push_back(token);
  }
  return tokens;
}

/// `MM` is minutes after an hour. French, German and Spanish letters are known too.
std::optional<DateShape> read_shape(std::string_view token) {
  constexpr auto parts = std::to_array<std::pair<std::string_view, std::string_view>>({{"YYYY", "%Y"},
                                                                                       {"CCYY", "%Y"},
                                                                                       {"AAAA", "%Y"},
                                                                                       {"SSAA", "%Y"},
                                                                                       {"JJJJ", "%Y"},
                                                                                       {"YY", "%y"},
                                                                                       {"MMM", "%b"},
                                                                                       {"MON", "%b"},
                                                                                       {"MM", "%m"},
                                                                                       {"DDD", "%j"},
                                                                                       {"JJJ", "%j"},
                                                                                       {"DD", "%d"},
                                                                                       {"TT", "%d"},
                                                                                       {"HH24", "%H"},
                                                                                       {"HH", "%H"},
                                                                                       {"MI", "%M"},
                                                                                       {"NN", "%M"},
                                                                                       {"SS", "%S"}});
  DateShape shape;
  const bool french = to_upper(token).find("AA") != std::string::npos;
  while (!token.empty()) {
    const auto part =
        std::ranges::find_if(parts, [&](const auto& one) { return chars::skip_letters(token, one.first); });
    if (part != parts.end()) {
      shape.format += part->first == "MM" && shape.format.find("%H") != std::string::npos ? "%M" : part->second;
      shape.size += part->first == "HH24" ? 2 : part->first.size();
    } else if (french && chars::skip_letters(token, "JJ")) {
      shape.format += "%d";
      shape.size += 2;
    } else if (std::string_view{"-/.:T "}.find(token.front()) != std::string_view::npos) {
      shape.format += token.front();
      ++shape.size;
      token.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  if (std::ranges::count(shape.format, '%') < 2 || !inspect_format(shape.format).error.empty()) return std::nullopt;
  return shape;
}

/// A date and a time may be two tokens, and one may stand in brackets after a word.
std::optional<DateShape> find_shape(const std::vector<std::string_view>& tokens,
                                    std::optional<std::size_t> width = {}) {
  std::optional<DateShape> found;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    std::string_view token = tokens[i].substr(tokens[i].find('(') + 1);
    chars::skip_last(token, ")");
    const auto alone = read_shape(token);
    const auto both =
        alone && i + 1 < tokens.size() ? read_shape(fmt::format("{} {}", token, tokens[i + 1])) : std::nullopt;
    const auto& shape = both && both->size == width.value_or(both->size) ? both : alone;
    if (!shape || shape->size != width.value_or(shape->size)) continue;
    if (!found) found = shape;
    found->has_rival |= shape->size == found->size && shape->format != found->format;
  }
  return found;
}

/// A lone letter or 9 is a word, and `N(5)` is numeric in a table, where in COBOL it is national text.
std::optional<Picture> read_picture(std::string_view token) {
  const std::string upper = to_upper(token);
  if (upper.size() < 2 || upper.find_first_of("9X") == std::string::npos ||
      upper.find_first_of("NAG") != std::string::npos) {
    return std::nullopt;
  }
  return parse_picture(upper);
}

/// `Decimal(9,2)`, or `Decimal 9.2`.
void read_size(std::string_view text, StatedType& type) {
  for (const std::string_view token : tokens_of(text)) {
    const auto bare = read_figure(token);
    if (bare && bare->decimals) std::tie(type.size, type.decimals) = std::pair{bare->value, bare->decimals};
  }
  const std::size_t open = text.find('(');
  const std::size_t close = text.find(')', open);
  if (close == std::string_view::npos) return;
  const auto figure = read_figure(chars::trim_blanks(text.substr(open + 1, close - open - 1)));
  if (!figure || figure->last) return;
  type.size = figure->value;
  type.decimals = figure->decimals;
  if (!type.decimals && text.find(',', open) < close) type.decimals = 0;
}

void read_point(const Words& words, StatedType& type) {
  const std::vector<std::string>& list = words.list();
  for (std::size_t i = 0; i + 1 < list.size() && !type.decimals; ++i) {
    const std::size_t next = i + (list[i + 1] == "implied" || list[i + 1] == "assumed" ? 2 : 1);
    const bool counts = next < list.size() && Words{list[next]}.has("decimal decimals dp");
    if (counts && list[i].size() == 1 && chars::is_digit(list[i][0])) type.decimals = list[i][0] - '0';
    if (counts && list[i] == "two") type.decimals = 2;
  }
  if (words.has("implied assumed") && words.has("decimal decimals point") && !words.has("no not")) type.implied = true;
}

std::string apply_date(const StatedType& type, const TableOptions& options, FieldSpec& field) {
  if (!type.shape) {
    constexpr std::size_t shortest_sure = 8;
    if (field.width < (type.kind == Kind::time ? 7 : shortest_sure))
      return R"(has no stated format, so it is text; give it a "type" and a "format")";
    field.type = type.kind == Kind::date ? Type::date : type.kind == Kind::time ? Type::time : Type::datetime;
    return R"(has no stated format, so only forms that cannot be misread are read; give it a "format")";
  }
  if (type.shape->has_rival) return R"(has several formats, so it is text; give it a "type" and a "format")";
  if (field.width < type.shape->size) return "is too narrow for its date format, so it is text";
  const FormatInfo info = inspect_format(type.shape->format);
  if (info.needs_century && !options.century_start) {
    return R"(has a year of two digits, so it is text; the option "century_start" makes it a date)";
  }
  field.type = info.type;
  field.format = {type.shape->format};
  if (info.needs_century) field.century_start = static_cast<int>(*options.century_start);
  return {};
}

std::string apply_stated_picture(const StatedType& type, FieldSpec& field) {
  const Picture& picture = *type.picture;
  const std::size_t width = field.width.value();
  NumberForm form = type.form;
  if (picture.has_s && form.storage == Storage::text && width == picture.size + 1) form.sign_is_separate = true;
  const std::size_t size = bytes_of(picture, form);
  if (size != width && width != rest_of_line) {
    const bool is_binary = form.storage != Storage::text;
    if (is_binary) field.name.clear();
    return fmt::format("has {} positions, but its picture takes {}, so it is {}", width, size,
                       is_binary ? "left a filler" : "text");
  }
  if (picture.zeros != 0) return "has a picture that ends in P, so it is text";
  return apply_picture(picture, form, field);
}

std::string apply_number(const StatedType& type, const TableOptions& options, FieldSpec& field) {
  constexpr std::size_t int_digits = 18;
  const bool has_decimals = type.kind == Kind::amount || type.implied;
  if ((!type.decimals && has_decimals) || type.decimals > std::size_t{max_decimal_digits}) {
    if (type.form.storage != Storage::text) field.name.clear();
    return fmt::format(R"(has no usable number of decimals, so it is {}; make it a decimal with a "scale")",
                       field.name.empty() ? "left a filler" : "text");
  }
  const std::size_t scale = type.decimals.value_or(0);
  const std::size_t digits = type.form.storage == Storage::packed ? 2 * field.width.value() - 1 : field.width.value();
  field.storage = type.form.storage;
  field.type = scale == 0 && (digits <= int_digits || field.width == rest_of_line) ? Type::integer : Type::decimal;
  if (field.type == Type::decimal) field.scale = static_cast<int>(scale);
  if (scale == 0 || field.storage != Storage::text) return {};
  field.implied = type.implied || options.point != "written";
  // This way round, a wrong choice rejects every row, rather than giving a hundred times too much.
  if (type.implied || options.point) return {};
  return R"(is taken to leave its decimal point out; the option "point" says implied or written)";
}

}  // namespace

std::optional<std::size_t> StatedType::width() const {
  if (picture) return bytes_of(*picture, form);
  if (size && form.storage == Storage::text) return size;
  return shape ? std::optional{shape->size} : std::nullopt;
}

StatedType read_type(std::string_view text) {
  StatedType type;
  std::string joined;  // `X (10)` as `X(10)`.
  for (const char c : text) {
    if (c == '(' && (joined.ends_with("X ") || joined.ends_with("9 "))) joined.pop_back();
    joined += c;
  }
  const std::vector<std::string_view> tokens = tokens_of(joined);
  type.shape = find_shape(tokens);
  for (const std::string_view token : tokens) {
    if (!type.picture) type.picture = read_picture(token);
  }
  const Words words{text.substr(0, text.find('('))};
  const auto named = std::ranges::find_if(type_words, [&](const auto& entry) { return words.has(entry.second); });
  if (named != type_words.end()) type.kind = named->first;
  if (words.has("date") && words.has("time")) type.kind = Kind::datetime;
  if (!type.picture) read_size(text, type);

  const Words all{text};
  const std::string upper = to_upper(text);
  if (all.has("comp computational binary")) type.form.storage = Storage::binary;
  if (all.has("packed comp3") || (all.has("comp computational") && upper.find("-3") != std::string::npos)) {
    type.form.storage = Storage::packed;
    if (type.kind == Kind::unknown) type.kind = Kind::amount;
  }
  type.form.sign_leads = all.has("leading") && all.has("sign");
  type.form.sign_is_separate = all.has("separate");
  read_point(all, type);
  return type;
}

void add_remarks(std::string_view remarks, std::size_t width, StatedType& type) {
  const std::vector<std::string_view> tokens = tokens_of(remarks);
  const bool whole = type.picture ? type.picture->kind == Picture::Kind::number && type.picture->scale == 0
                                  : type.kind == Kind::number || type.kind == Kind::amount;
  if (!type.shape) type.shape = find_shape(tokens, width);
  if (!whole) return;
  for (const std::string_view token : tokens) {
    const auto picture = read_picture(token);
    if (picture && picture->scale != 0 && bytes_of(*picture, type.form) == width) type.picture = picture;
  }
  read_point(Words{remarks}, type);
}

std::string apply_type(const StatedType& type, const TableOptions& options, FieldSpec& field) {
  const bool is_binary = type.form.storage != Storage::text;
  const bool is_dated = type.kind == Kind::date || type.kind == Kind::time || type.kind == Kind::datetime;
  if (!is_binary && (type.shape || is_dated)) return apply_date(type, options, field);
  if (type.picture) {
    std::string doubt = apply_stated_picture(type, field);
    const bool gains_decimals =
        doubt.empty() && field.type && type.picture->scale == 0 && (type.decimals > 0 || type.implied);
    if (!gains_decimals) return doubt;
    FieldSpec plain{.name = field.name, .start = field.start, .width = field.width};
    doubt = apply_number(type, options, plain);
    if (plain.type) plain.overpunch = field.overpunch;
    field = std::move(plain);
    return doubt;
  }
  if (type.kind == Kind::number || type.kind == Kind::amount) return apply_number(type, options, field);
  if (is_binary) {
    field.name.clear();
    return "is binary, with no picture to say how, so it is left a filler";
  }
  if (type.kind == Kind::floating) field.type = Type::floating;
  if (type.kind == Kind::boolean) field.type = Type::boolean;
  return {};
}

}  // namespace rowcall::detail::table
