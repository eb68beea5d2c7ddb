#include "output/arrow_export.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <exception>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include <rowcall/errors.hpp>

#include "value/text.hpp"

namespace rowcall::detail {
namespace {

constexpr std::int64_t nullable_flag = 2;

/// What a parent `ArrowSchema` or `ArrowArray` and its children point to. A consumer may move a child out and release
/// it after the parent, so each of them holds a reference.
template <class Node>
class Family {
 public:
  /// Makes `parent` the first of a family. `child_at(i)` gives each child, less its `release` and `private_data`.
  template <class ChildAt>
  static void found(Node& parent, std::shared_ptr<const void> memory, std::size_t size, ChildAt child_at) {
    auto family = std::make_unique<Family>(std::move(memory), size);
    for (std::size_t i = 0; i < size; ++i) {
      Node& child = family->children_.emplace_back(child_at(i));
      child.release = release;
      child.private_data = family.get();
      family->pointers_[i] = &child;
    }
    parent.n_children = static_cast<std::int64_t>(size);
    parent.children = family->pointers_.data();
    parent.release = release;
    parent.private_data = family.release();
  }

  Family(std::shared_ptr<const void> memory, std::size_t size)
      : memory_(std::move(memory)), pointers_(size + 1), references_(size + 1) {
    children_.reserve(size);
  }

 private:
  static void release(Node* node) {
    auto* const family = static_cast<Family*>(node->private_data);
    std::size_t released = 1;
    for (std::int64_t i = 0; i < node->n_children; ++i) {
      if (std::exchange(node->children[i]->release, nullptr) != nullptr) ++released;
    }
    node->release = nullptr;
    if (family->references_.fetch_sub(released, std::memory_order_acq_rel) == released) delete family;
  }

  std::shared_ptr<const void> memory_;
  std::vector<Node> children_;
  std::vector<Node*> pointers_;  // One spare, because some consumers refuse a null list even of no children.
  std::atomic<std::size_t> references_;
};

/// Always 128 bits and plain `utf8`: consumers misread or refuse narrower decimals and string views.
std::string format_of(ValueType type) {
  switch (type.kind) {
    case Type::text: return "u";
    case Type::integer: return "l";
    case Type::decimal: return "d:" + std::to_string(max_decimal_digits) + "," + std::to_string(type.scale);
    case Type::floating: return "g";
    case Type::boolean: return "b";
    case Type::date: return "tdD";
    case Type::time: return "ttu";
    case Type::datetime: return type.utc ? "tsu:UTC" : "tsu:";
  }
  return {};
}

/// The number of pairs, and then each key and value after its length; all numbers of 32 bits, in native order.
std::string encode(const Metadata& metadata) {
  std::string bytes;
  const auto append_number = [&](std::size_t number) {
    const auto narrow = static_cast<std::int32_t>(number);
    bytes.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
  };
  append_number(metadata.size());
  for (const auto& [key, value] : metadata) {
    append_number(key.size());
    bytes += key;
    append_number(value.size());
    bytes += value;
  }
  return bytes;
}

ArrowSchema schema_node(const char* format, const char* name, bool nullable) {
  ArrowSchema node{};
  node.format = format;
  node.name = name;
  node.flags = nullable ? nullable_flag : 0;
  return node;
}

ArrowArray array_node(std::size_t rows, std::size_t nulls, const void** buffers, std::int64_t buffer_count) {
  ArrowArray node{};
  node.length = static_cast<std::int64_t>(rows);
  node.null_count = static_cast<std::int64_t>(nulls);
  node.buffers = buffers;
  node.n_buffers = buffer_count;
  return node;
}

void export_chunk(const ArrowTable& table, const ArrowChunk& chunk, ArrowArray& out) {
  static std::array<const void*, 1> no_validity{};
  const auto& columns = table.schema->columns;
  out = array_node(chunk.rows, 0, no_validity.data(), 1);
  Family<ArrowArray>::found(out, table.memory, columns.size(), [&](std::size_t i) {
    ArrowColumn& column = chunk.columns[i];
    return array_node(chunk.rows, column.nulls, column.buffers.data(), columns[i].type.kind == Type::text ? 3 : 2);
  });
}

struct StreamState {
  std::shared_ptr<const ArrowTable> table;
  Metadata metadata;
  std::size_t next_chunk = 0;
  std::exception_ptr failure{};  // Owns the text of `error`.
  const char* error = nullptr;

  static StreamState& of(ArrowArrayStream* stream) { return *static_cast<StreamState*>(stream->private_data); }

  /// No exception may cross the C interface.
  template <class Action>
  int attempt(Action action) noexcept {
    try {
      action();
      return 0;
    } catch (const std::exception& thrown) {
      failure = std::current_exception();
      error = thrown.what();
      return dynamic_cast<const std::bad_alloc*>(&thrown) != nullptr ? ENOMEM : EINVAL;
    }
  }
};

int get_schema(ArrowArrayStream* stream, ArrowSchema* out) {
  StreamState& state = StreamState::of(stream);
  return state.attempt([&] { export_schema(state.table->schema, *out, state.metadata); });
}

int get_next(ArrowArrayStream* stream, ArrowArray* out) {
  StreamState& state = StreamState::of(stream);
  return state.attempt([&] {
    *out = {};
    if (state.next_chunk == state.table->chunks.size()) return;
    export_chunk(*state.table, state.table->chunks[state.next_chunk], *out);
    ++state.next_chunk;
  });
}

const char* get_last_error(ArrowArrayStream* stream) { return StreamState::of(stream).error; }

void release_stream(ArrowArrayStream* stream) {
  delete &StreamState::of(stream);
  stream->release = nullptr;
}

}  // namespace

void export_schema(const std::shared_ptr<const TableSchema>& schema, ArrowSchema& out, const Metadata& metadata) {
  struct Texts {
    std::shared_ptr<const TableSchema> names;
    std::vector<std::string> formats;
    std::string metadata;
  };
  const auto texts = std::make_shared<Texts>();
  texts->names = schema;
  for (const ColumnSchema& column : schema->columns) {
    if (column.name.find('\0') != std::string::npos) {
      throw Error("the column name " + detail::in_quotes(column.name) + " holds a NUL, which Arrow cannot carry");
    }
    texts->formats.push_back(format_of(column.type));
  }
  out = schema_node("+s", "", false);
  if (!metadata.empty()) {
    texts->metadata = encode(metadata);
    out.metadata = texts->metadata.data();
  }
  Family<ArrowSchema>::found(out, texts, schema->columns.size(), [&](std::size_t i) {
    return schema_node(texts->formats[i].c_str(), schema->columns[i].name.c_str(), schema->columns[i].nullable);
  });
}

void export_stream(std::shared_ptr<const ArrowTable> table, ArrowArrayStream& out, Metadata metadata) {
  out = {get_schema, get_next, get_last_error, release_stream, new StreamState{std::move(table), std::move(metadata)}};
}

}  // namespace rowcall::detail
