// The earlier claims of one check in a long group, which would otherwise take memory for each of its rows.
#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

#include "engine/block.hpp"
#include "engine/ranges/saved.hpp"
#include "engine/spool.hpp"

namespace rowcall::detail {

class ClaimSpool {
 public:
  /// So many are better left where they are.
  static constexpr std::size_t least_claims = 1000;

  std::size_t size() const { return size_; }

  /// Leaves `claims` empty.
  void push(std::vector<Claim>& claims) {
    const std::string saved = save_claims(claims);
    const std::size_t bytes = saved.size();
    spool_.append({reinterpret_cast<const char*>(&bytes), sizeof bytes});
    spool_.append(saved);
    size_ += claims.size();
    claims.clear();
  }

  /// The earliest that were pushed together.
  std::vector<Claim> pop() {
    std::size_t bytes = 0;
    std::memcpy(&bytes, spool_.take(sizeof bytes).data(), sizeof bytes);
    std::vector<Claim> claims = load_claims(spool_.take(bytes));
    size_ -= claims.size();
    return claims;
  }

 private:
  Spool spool_;
  std::size_t size_ = 0;
};

}  // namespace rowcall::detail
