// Plans for kernels whose teams each take one item of a layout, such as a matrix, for as many replicas as fit in
// their shared memory.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "support/types.hpp"

namespace jdmix {

/// The shared memory that each of so many blocks on one multiprocessor can have, if one block can have
/// `most_words`.
inline u32 shared_words_each(u32 most_words, u32 blocks) {
  constexpr u32 kReservedWords = 256;  // CUDA's own, for each block.
  return (most_words + kReservedWords) / blocks / 32 * 32 - kReservedWords;
}

struct TeamTask {
  /// The plan covers this many slots, and is repeated for the rest of a batch.
  static constexpr u32 kSlots = 256;

  u32 item;
  u32 first_slot;
  u32 slots;
};

/// The tasks of one launch, in device memory.
struct TeamTasks {
  const TeamTask* tasks;
  u32 size;
  u32 shared_words;  ///< 0 for items that are too large for shared memory.

  [[nodiscard]] u64 teams(u32 count) const { return u64{size} * ceil_div(count, TeamTask::kSlots); }

  /// A team's task in a batch of `count` replicas. It may have no slots.
  [[nodiscard]] JDMIX_HD TeamTask task_of(u64 team, u32 count) const {
    const u32 repeats = ceil_div(count, TeamTask::kSlots);
    const TeamTask task = tasks[static_cast<u32>(team) / repeats];
    const u32 first = smaller(task.first_slot + static_cast<u32>(team) % repeats * TeamTask::kSlots, count);
    return {task.item, first, smaller(task.slots, count - first)};
  }
};

class TeamPlan {
 public:
  /// More than `blocks` teams on one multiprocessor would gain nothing.
  TeamPlan(u32 most_words, u32 blocks) : most_words_(most_words), blocks_(blocks) {}

  /// The costliest items should come first. Returns false if not even one replica's `words` fit in shared memory;
  /// a team then has `slots_without` replicas.
  bool add(u32 item, u64 words, u32 most_slots, u32 slots_without) {
    u32 blocks = blocks_;
    while (blocks > 0 && words > shared_words_each(most_words_, blocks)) blocks /= 2;
    const u32 shared = blocks > 0 ? shared_words_each(most_words_, blocks) : 0;
    const auto fitting = static_cast<u32>(blocks > 0 ? std::min<u64>(shared / words, most_slots) : slots_without);
    const u32 slots = ceil_div(TeamTask::kSlots, ceil_div(TeamTask::kSlots, fitting));
    for (u32 first = 0; first < TeamTask::kSlots; first += slots)
      launches_[shared].push_back({item, first, std::min(slots, TeamTask::kSlots - first)});
    return blocks > 0;
  }

  template <class Upload>
  [[nodiscard]] std::vector<TeamTasks> launches(const Upload& upload) const {
    std::vector<TeamTasks> all;
    all.reserve(launches_.size());
    for (const auto& [shared, tasks] : launches_)
      all.push_back({upload(tasks), static_cast<u32>(tasks.size()), shared});
    return all;
  }

 private:
  u32 most_words_;
  u32 blocks_;
  std::map<u32, std::vector<TeamTask>, std::greater<>> launches_;
};

}  // namespace jdmix
