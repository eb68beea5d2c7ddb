// The ordered stage: what passes from each block to the next. It does a fixed amount of work for each block, unless
// a guess was wrong.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

#include "engine/block.hpp"
#include "engine/claim_spool.hpp"
#include "engine/order.hpp"

namespace rowcall::detail {

/// What a block assumes when the blocks before it are not joined yet.
Context guessed_context(const Plan& plan);

class Ledger {
 public:
  explicit Ledger(const Setup& setup);

  const Context& context() const { return context_; }

  /// Did the block's links rest on a wrong guess?
  bool needs_relinking(const Block& block) const;

  /// Takes in a linked block, whose `context` is the true one. Faults of order and of the groups that end go to its
  /// `problems`, and at the file's end those of the file.
  void join(Block& block);

  /// How many rows wait for their group to end.
  std::size_t open_claims() const;
  /// All that it knows of the blocks so far, unless it has spooled claims, to save or restore.
  auto carried() { return std::tie(context_, open_, place_, any_content_, seen_at_, last_record_); }

 private:
  void follow_structure(Block& block);
  void carry_scope(Block& block, std::size_t scope);
  void add_part(Block& block, std::size_t scope, GroupPart& part);
  void clear_group(std::size_t scope);
  void remember(const Block& block);
  void close_file(Block& block);
  void claim_file_checks(Arena& arena);

  const Setup& setup_;
  Context context_;
  GroupPart open_;                   // The open group of each scope, so far.
  std::vector<ClaimSpool> spooled_;  // Of each check: its claims before those in `open_`.
  Place place_ = expr::Structure::start;
  bool any_content_ = false;       // A record or a header.
  std::array<bool, 3> seen_at_{};  // By `At`.
  Kind last_record_ = kinds::unknown;
};

}  // namespace rowcall::detail
