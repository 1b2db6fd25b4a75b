// How much of this machine the process may use.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/types.hpp"

namespace jdmix {

/// The cores in the affinity mask.
u32 usable_cores();

/// Whether this is what the standard library throws when it cannot start a thread.
bool is_thread_failure(const std::exception& error);

/// The least that the system, the process's cgroups and its address-space limit leave free.
/// `root` is where /proc and /sys are found.
u64 free_memory(const std::filesystem::path& root = "/");

/// Throws `MachineError` with both figures unless `bytes` are free.
void require_memory(u64 bytes, std::string_view purpose);

/// Such as "1.5 GiB".
std::string format_bytes(double bytes);

}  // namespace jdmix
