// Functions that make new text.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "expr/operations.hpp"
#include "expr/text_kernel.hpp"
#include "value/text.hpp"

namespace rowcall::expr {
namespace {

using Texts = Cells<std::string_view>;

/// The compiler's own vectors, of a size that every processor has.
using Bytes = unsigned char __attribute__((vector_size(16)));

/// As `append`, but each vector of bytes goes through `change`.
template <class Change>
char* append_changed(char* out, std::string_view text, Change change) {
  std::size_t done = 0;
  do {
    for (std::size_t part = 0; part < wide_move; part += sizeof(Bytes)) {
      Bytes bytes;
      std::memcpy(&bytes, text.data() + done + part, sizeof bytes);
      bytes = change(bytes);
      std::memcpy(out + done + part, &bytes, sizeof bytes);
    }
    done += wide_move;
  } while (done < text.size());
  return out + text.size();
}

template <class Pieces>
Column join_pieces(const Call& call, const Pieces pieces) {
  const auto size_of = [pieces](std::size_t row) {
    std::size_t size = 0;
    for (const Texts& piece : pieces) size += piece[row].size();
    return size;
  };
  return build_text(call, argument_states(call), size_of, [pieces](std::size_t row, char* out) {
    for (const Texts& piece : pieces) out = append(out, piece[row]);
    return out;
  });
}

/// The usual counts of pieces get loops that are unrolled.
Column join(const Call& call) {
  const std::vector<Texts> pieces(call.arguments.begin(), call.arguments.end());
  if (pieces.size() == 2) return join_pieces(call, std::array{pieces[0], pieces[1]});
  if (pieces.size() == 3) return join_pieces(call, std::array{pieces[0], pieces[1], pieces[2]});
  return join_pieces(call, std::span{pieces});
}

/// `first` is the first of the 26 ASCII letters that change.
StepPtr change_case(const Steps& texts, unsigned char first, std::string (*change_unicode)(std::string_view)) {
  return make_step(
      {Type::text}, texts,
      [=](const Call& call) {
        const Varying<std::string_view> cells{call.arguments[0]};
        const auto room = [=](std::size_t row) {
          const std::size_t bound = cells[row].size() * 3 / 2;  // A letter of two bytes may become one of three.
          return bound <= max_computed_text_bytes ? bound : change_unicode(cells[row]).size();
        };
        return build_text(call, argument_states(call), room, [=](std::size_t row, char* out) {
          const std::string_view text = cells[row];
          if (!is_ascii(text.data(), text.size())) [[unlikely]] {
            return std::ranges::copy(change_unicode(text), out).out;
          }
          return append_changed(out, text,
                                [first](Bytes bytes) { return (bytes - first < 26) ? bytes ^ 0x20 : bytes; });
        });
      },
      may_fail);
}

Kernel replace_byte(unsigned char from, unsigned char to) {
  return [=](const Call& call) {
    const Varying<std::string_view> cells{call.arguments[0]};
    const Bytes replacement = Bytes{} + to;
    return build_text(
        call, argument_states(call), [=](std::size_t row) { return cells[row].size(); },
        [=](std::size_t row, char* out) {
          return append_changed(out, cells[row], [=](Bytes bytes) { return bytes == from ? replacement : bytes; });
        });
  };
}

/// Calls `emit` with each piece of the result in turn.
template <class Emit>
void each_replaced_piece(std::string_view text, std::string_view from, std::string_view to, Emit emit) {
  for (std::size_t found = 0; !from.empty() && (found = text.find(from)) != std::string_view::npos;) {
    emit(text.substr(0, found));
    emit(to);
    text.remove_prefix(found + from.size());
  }
  emit(text);
}

Column replace_text(const Call& call) {
  const Texts texts{call.arguments[0]};
  const Texts from{call.arguments[1]};
  const Texts to{call.arguments[2]};
  const auto room = [&](std::size_t row) {
    if (to[row].size() <= from[row].size() && texts[row].size() <= max_computed_text_bytes) return texts[row].size();
    std::size_t size = 0;
    each_replaced_piece(texts[row], from[row], to[row], [&](std::string_view piece) { size += piece.size(); });
    return size;
  };
  return build_text(call, argument_states(call), room, [&](std::size_t row, char* out) {
    each_replaced_piece(texts[row], from[row], to[row], [&](std::string_view piece) { out = append(out, piece); });
    return out;
  });
}

Column repeat_text(const Call& call) {
  const Texts texts{call.arguments[0]};
  const Cells<std::int64_t> counts{call.arguments[1]};
  const auto size_of = [=](std::size_t row) {
    return texts[row].size() *
           static_cast<std::size_t>(std::clamp<std::int64_t>(counts[row], 0, max_computed_text_bytes + 1));
  };
  return build_text(call, argument_states(call), size_of, [=](std::size_t row, char* out) {
    for (const char* const end = out + size_of(row); out < end;) out = append(out, texts[row]);
    return out;
  });
}

}  // namespace

StepPtr concatenate(const Steps& arguments) {
  Steps pieces;
  for (const StepPtr& argument : arguments) pieces.push_back(convert(argument, {Type::text}));
  return make_step({Type::text}, std::move(pieces), join, may_fail);
}

StepPtr upper(const Steps& arguments) { return change_case(require_texts(arguments, "upper"), 'a', detail::to_upper); }

StepPtr lower(const Steps& arguments) { return change_case(require_texts(arguments, "lower"), 'A', detail::to_lower); }

StepPtr replace(const Steps& arguments) {
  const Steps texts = require_texts(arguments, "replace");
  const auto* const from = texts[1]->constant_as<std::string>();
  const auto* const to = texts[2]->constant_as<std::string>();
  if (from != nullptr && to != nullptr && from->size() == 1 && to->size() == 1) {
    const Kernel kernel =
        replace_byte(static_cast<unsigned char>(from->front()), static_cast<unsigned char>(to->front()));
    return make_step({Type::text}, {texts[0]}, kernel, may_fail);
  }
  return make_step({Type::text}, texts, replace_text, may_fail);
}

StepPtr repeat(const Steps& arguments) {
  return make_step({Type::text},
                   {require(arguments[0], Type::text, "repeat's first argument"),
                    require(arguments[1], Type::integer, "repeat's count")},
                   repeat_text, may_fail);
}

}  // namespace rowcall::expr
