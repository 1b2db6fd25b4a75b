// Sweeps on open pools, which lie in shared memory unless they are too large for it.
#pragma once

#include "chain_launch.hpp"
#include "moves/stores/pool_forms.hpp"

namespace jdmix {

struct PoolLaunch {
  ChainLaunch chain;
  /// Ranges that touch different pools, and so run side by side. If null, there is only the chain's common
  /// range.
  const StepRange* parts;
  u32* spill;  ///< Room for the pools that are too large.
  u64 spill_words;
  u32 count;       ///< Of replicas.
  u32 pool_words;  ///< Of shared memory, for each open pool.

  struct Task {
    u64 slot;
    StepRange range;
  };

  [[nodiscard]] JDMIX_HD Task task(u64 index) const {
    if (parts == nullptr) return {index, chain.range_of(index)};
    return {index % count, chain.part_of(parts[index / count])};
  }

  /// Opens each pool that a task's steps visit, in the form that `with_form(shape, action)` chooses, and calls
  /// `sweep(pool, shape, first step, its stub, steps)` for each pass over it.
  template <class Index, class Team, class WithForm, class Sweep>
  JDMIX_HD void visit_pools(const Team& team, Task task, const WithForm& with_form, const Sweep& sweep) const {
    if (task.range.begin == task.range.end) return;
    const ChainTables& tables = chain.tables;
    auto* owner = tables.owners<Index>(chain.state_of(task.slot));
    SweepProposals schedule(tables, task.range.begin);
    u32 stub = schedule.stub_of(tables, task.range.begin);
    for (u64 step = task.range.begin; step < task.range.end;) {
      const PoolShape shape = tables.shape_of(stub);
      with_form(shape, [&](const auto& open) {
        open.open(team, tables.pools, owner);
        while (step < task.range.end && stub - shape.first_stub < shape.stubs) {
          const u32 first = stub - shape.first_stub;
          const u64 left = smaller(schedule.run_left(step), task.range.end - step);
          const auto steps = static_cast<u32>(smaller<u64>(shape.stubs - first, left));
          sweep(open, shape, step, first, steps);
          stub = schedule.stub_of(tables, step += steps);
        }
        close_pool(team, open, shape, owner);
      });
    }
  }
};

/// Sweeps on open pools leave a replica's own edge sets behind.
template <class Index>
struct RefillEdgeSets {
  static constexpr u32 kMostThreads = 256;

  ChainLaunch launch;

  template <class Team>
  JDMIX_HD void operator()(const Team& team, u64 slot, u32* /*shared*/) const {
    fill_edge_sets<Index>(team, launch.tables, launch.state_of(slot));
  }
};

}  // namespace jdmix
