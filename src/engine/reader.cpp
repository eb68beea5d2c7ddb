#include <rowcall/reader.hpp>

#include <algorithm>
#include <utility>

#include <rowcall/errors.hpp>

#include "engine/block_stages.hpp"
#include "engine/scheduler.hpp"
#include "engine/setup.hpp"
#include "engine/tally.hpp"
#include "input/chunker.hpp"
#include "os/cores.hpp"
#include "value/text.hpp"

namespace rowcall {
namespace {

std::string name_of_source(const Source& source, const Options& options) {
  const auto* const path = std::get_if<std::filesystem::path>(&source);
  if (!options.name && path == nullptr) return {};
  return detail::printable((options.name ? std::filesystem::path{*options.name} : *path).filename().string());
}

/// A small source is read before a second thread would have started.
std::size_t thread_count(const Options& options, std::uint64_t source_bytes) {
  constexpr std::size_t max_threads = 256;
  constexpr std::uint64_t least_share = std::uint64_t{256} << 10U;
  std::uint64_t most = max_threads;
  if (source_bytes != 0 && options.block_bytes == 0)
    most = std::clamp<std::uint64_t>(source_bytes / least_share, 1, most);
  if (most == 1) return 1;
  return static_cast<std::size_t>(
      std::min<std::uint64_t>(options.threads == 0 ? detail::usable_cores() : options.threads, most));
}

}  // namespace

class Reader::Pipeline {
 public:
  Pipeline(Layout layout, Source source, const Options& options, Wants wants)
      : given_(std::move(layout)),
        setup_(given_, options, name_of_source(source, options), wants, early_problems_),
        chunker_(std::move(source), given_.spec(), setup_.stated_encoding),
        threads_(thread_count(options, chunker_.text_size())),
        stages_(setup_, chunker_, detail::Scheduler::slots_for(threads_), options.block_bytes),
        tally_(given_.plan()),
        scheduler_(stages_, threads_, chunker_.is_stream()) {
    for (Problem& problem : early_problems_) tally_.add(std::move(problem));
    if (wants.packer != nullptr) wants.packer->start(threads_, chunker_.text_size());
  }

  const Batch* next() {
    try {
      while (const auto slot = scheduler_.next()) {
        if (!stages_.has_batch(*slot)) continue;
        const detail::Block& block = stages_.block(*slot);
        tally_.add(block);
        delivered_ = block.chunk.compressed_end.value_or(block.chunk.offset + block.source_consumed);
        tables_ = &block.plan->tables;
        saw_last_ = block.chunk.ending == Ending::file && !block.too_long;
        over_ = block.too_long;
        drained_ = false;
        return &block.batch;
      }
    } catch (...) {
      end_early();
      throw;
    }
    drained_ = true;
    complete_ |= std::exchange(saw_last_, false);
    return nullptr;
  }

  void push(std::string_view bytes) {
    if (over_) return;
    require_drained();
    chunker_.push(bytes);
    scheduler_.resume();
    drained_ = bytes.empty();
  }

  void close() {
    if (over_) return;
    require_drained();
    chunker_.close();
    scheduler_.resume();
  }

  const std::vector<TableSchema>& tables() const { return *tables_; }
  Progress progress() const { return {delivered_, chunker_.size()}; }
  Timings timings() const { return scheduler_.timings(); }

  Report finish() {
    end_early();
    return tally_.report(setup_, complete_);
  }

 private:
  void require_drained() const {
    if (!drained_)
      throw UsageError("the bytes that were pushed before are not used yet: call next() until it gives null");
  }

  void end_early() {
    scheduler_.stop();
    saw_last_ = false;
    over_ = true;
  }

  Layout given_;
  const std::vector<TableSchema>* tables_ = &given_.tables();
  std::vector<Problem> early_problems_;
  detail::Setup setup_;
  detail::Chunker chunker_;
  std::size_t threads_;
  detail::BlockStages stages_;
  detail::Tally tally_;
  std::uint64_t delivered_ = 0;
  bool drained_ = true;
  bool saw_last_ = false;  // The caller has the last batch, and may yet stop inside it.
  bool complete_ = false;
  bool over_ = false;
  detail::Scheduler scheduler_;  // Last, so that its threads end first.
};

Reader::Reader(Layout layout, Source source, const Options& options, Wants wants)
    : pipeline_(std::make_unique<Pipeline>(std::move(layout), std::move(source), options, wants)) {}
Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

const Batch* Reader::next() { return pipeline_->next(); }
void Reader::push(std::string_view bytes) { pipeline_->push(bytes); }
void Reader::close() { pipeline_->close(); }
const std::vector<TableSchema>& Reader::tables() const { return pipeline_->tables(); }
Progress Reader::progress() const { return pipeline_->progress(); }
Timings Reader::timings() const { return pipeline_->timings(); }
Report Reader::finish() { return pipeline_->finish(); }

}  // namespace rowcall
