// A uniform permutation of each class's members. It keeps the uniform law, and leaves a sample no memory of which
// vertex was which.
#pragma once

#include "moves/random.hpp"
#include "moves/team.hpp"

namespace jdmix {

struct RelabelledClass {
  u32 first_stub;
  u32 end_stub;
  u32 size;
  u32 first_label;  ///< Where its permutation lies in the scratch memory.
};

struct Relabelling {
  const RelabelledClass* classes;
  u32 class_count;

  template <class Team, class Index>
  JDMIX_HD void operator()(const Team& team, const RandomStream& stream, Index* owner, u32* scratch) const {
    auto* labels = reinterpret_cast<Index*>(scratch);
    share_out(team, 0, class_count, [&](Offset index) {
      const RelabelledClass group = classes[index];
      Generator generator(stream.block(index));
      Index* own = labels + group.first_label;
      for (u32 member = 0; member < group.size; ++member) {
        own[member] = static_cast<Index>(member);
        interchange(own[member], own[generator.below(member + 1)]);
      }
    });
    for (u32 index = 0; index < class_count; ++index) {
      const RelabelledClass group = classes[index];
      const Index* own = labels + group.first_label;
      share_out(team, group.first_stub, group.end_stub, [&](Offset stub) { owner[stub] = own[owner[stub]]; });
    }
  }
};

}  // namespace jdmix
