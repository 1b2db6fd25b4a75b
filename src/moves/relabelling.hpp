// A uniform permutation of the members of each pool, which must be the only one of its group. It keeps the uniform
// law, and leaves a sample no memory of which vertex was which.
#pragma once

#include "moves/random.hpp"
#include "moves/team.hpp"

namespace jdmix {

struct RelabelledPool {
  u32 first_stub;
  u32 end_stub;
  u32 size;
  u32 first_label;  ///< Where its permutation lies in the scratch memory.
};

struct Relabelling {
  const RelabelledPool* pools;
  u32 pool_count;

  template <class Team, class Index>
  JDMIX_HD void operator()(const Team& team, const RandomStream& stream, Index* owner, u32* scratch) const {
    auto* labels = reinterpret_cast<Index*>(scratch);
    share_out(team, 0, pool_count, [&](Offset index) {
      const RelabelledPool pool = pools[index];
      Generator generator(stream.block(index));
      Index* own = labels + pool.first_label;
      for (u32 member = 0; member < pool.size; ++member) {
        own[member] = static_cast<Index>(member);
        interchange(own[member], own[generator.below(member + 1)]);
      }
    });
    for (u32 index = 0; index < pool_count; ++index) {
      const RelabelledPool pool = pools[index];
      const Index* own = labels + pool.first_label;
      share_out(team, pool.first_stub, pool.end_stub, [&](Offset stub) { owner[stub] = own[owner[stub]]; });
    }
  }
};

}  // namespace jdmix
