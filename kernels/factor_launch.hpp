#pragma once

#include "factor/assembly.hpp"
#include "moves/team.hpp"
#include "team_plan.hpp"

namespace jdmix {

/// What the stages of `factor` have in common.
struct FactorLaunch {
  FactorTables tables;
  u32* work;
  u64 work_words;
  u64 seed;
  u64 first_replica;
  u32 count;
  bool wide;

  template <class Index>
  [[nodiscard]] JDMIX_HD Index* owners_of(u64 slot) const {
    return reinterpret_cast<Index*>(work + slot * work_words);
  }

  /// For a kernel that is too large to compile once for each type of index.
  JDMIX_HD void set_owner(u64 slot, u32 stub, u32 vertex) const {
    if (wide) {
      owners_of<u32>(slot)[stub] = vertex;
    } else {
      owners_of<u16>(slot)[stub] = static_cast<u16>(vertex);
    }
  }
};

}  // namespace jdmix
