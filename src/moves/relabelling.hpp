// A uniform permutation of each run of alike members. It keeps the uniform law, and leaves a sample no memory of
// which of them was which. For a directed graph it also reaches what swaps cannot, such as a reversed triangle.
#pragma once

#include "moves/random.hpp"
#include "moves/team.hpp"

namespace jdmix {

/// The new labels of a group's members lie in the scratch memory, from its `first_label` on.
struct AlikeMembers {
  u32 first_label;
  u32 first_member;
  u32 size;
};

struct RelabelledPool {
  u32 first_label;
  u32 first_stub;
  u32 end_stub;
};

struct Relabelling {
  const AlikeMembers* runs;
  const RelabelledPool* pools;
  u32 run_count;
  u32 pool_count;

  template <class Team, class Index>
  JDMIX_HD void operator()(const Team& team, const RandomStream& stream, Index* owner, u32* scratch) const {
    auto* labels = reinterpret_cast<Index*>(scratch);
    share_out(team, 0, run_count, [&](Offset index) {
      const AlikeMembers run = runs[index];
      Generator generator(stream.block(index));
      Index* own = labels + run.first_label + run.first_member;
      for (u32 place = 0; place < run.size; ++place) {
        own[place] = static_cast<Index>(run.first_member + place);
        interchange(own[place], own[generator.below(place + 1)]);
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
