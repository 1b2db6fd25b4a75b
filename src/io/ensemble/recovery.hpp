// What a run has left in its folder, however it ended.
#pragma once

#include "io/ensemble/manifest.hpp"

namespace jdmix {

/// Each rank but the first lists its finished shards in a *journal*, a manifest of its own. So ranks need no
/// messages while they work, and lose nothing if one of them dies.
std::string journal_name(u32 rank);
void absorb_journals(const fs::path& folder, Manifest& manifest);

/// Forgets the shards whose files have gone or shrunk since they were recorded.
void forget_lost_shards(const fs::path& folder, Manifest& manifest);

std::vector<SampleRange> missing_shards(const Manifest& manifest);

/// The same samples in as few ranges as can be. They must ascend.
std::vector<SampleRange> joined_ranges(const std::vector<SampleRange>& ranges);

}  // namespace jdmix
