#include "support/machine.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <optional>
#include <thread>

#include "support/fail.hpp"

namespace jdmix {
namespace {

namespace fs = std::filesystem;
constexpr u64 kUnlimited = std::numeric_limits<u64>::max();

/// The number that follows the word `key` in a file, or that starts the file if there is no key.
std::optional<u64> read_number(const fs::path& path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  u64 value = 0;
  return file >> value ? std::optional(value) : std::nullopt;
}

u64 left_of(u64 limit, u64 used) { return limit - std::min(limit, used); }

struct CgroupFiles {
  const char* mount;
  const char* limit;
  const char* usage;
  const char* cache_prefix;
};
constexpr CgroupFiles kCgroup1{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};
constexpr CgroupFiles kCgroup2{"sys/fs/cgroup", "memory.max", "memory.current", ""};

/// A limit on any ancestor binds too. Cached files count as free, because the kernel drops them first.
u64 free_in_cgroup(const fs::path& root, const CgroupFiles& files, fs::path group) {
  u64 least = kUnlimited;
  for (;; group = group.parent_path()) {
    const fs::path folder = root / files.mount / group;
    if (const auto limit = read_number(folder / files.limit)) {
      u64 used = read_number(folder / files.usage).value_or(0);
      for (const char* cache : {"active_file", "inactive_file"}) {
        used = left_of(used,
                       read_number(folder / "memory.stat", files.cache_prefix + std::string(cache)).value_or(0));
      }
      least = std::min(least, left_of(*limit, used));
    }
    if (group.empty()) return least;
  }
}

}  // namespace

u32 usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return std::thread::hardware_concurrency();
  return static_cast<u32>(CPU_COUNT(&cores));
}

bool is_thread_failure(const std::exception& error) {
  const auto* failure = dynamic_cast<const std::system_error*>(&error);
  // Errors of files and streams have this code too, but their message says what failed.
  return failure != nullptr && failure->code() == std::errc::resource_unavailable_try_again &&
         failure->code().message() == failure->what();
}

u64 free_memory(const fs::path& root) {
  u64 least = read_number(root / "proc/meminfo", "MemAvailable:").value_or(kUnlimited / 1024) * 1024;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const fs::path group = fs::path(line.substr(line.find(':', line.find(':') + 1) + 1)).relative_path();
    if (line.starts_with("0::")) least = std::min(least, free_in_cgroup(root, kCgroup2, group));
    if (line.find(":memory:") != std::string::npos) least = std::min(least, free_in_cgroup(root, kCgroup1, group));
  }
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
    const u64 mapped = read_number(root / "proc/self/status", "VmSize:").value_or(0) * 1024;
    least = std::min(least, left_of(address_space.rlim_cur, mapped));
  }
  return least;
}

void require_memory(u64 bytes, std::string_view purpose) {
  constexpr u64 kNotWorthAsking = u64{16} << 20;
  if (bytes < kNotWorthAsking) return;
  if (const u64 free = free_memory(); bytes > free) {
    fail<MachineError>("{} needs {} of memory, and {} is free", purpose, format_bytes(static_cast<double>(bytes)),
                       format_bytes(static_cast<double>(free)));
  }
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB"};
  usize unit = 0;
  while ((bytes /= 1024) >= 1024 && unit + 1 < kUnits.size()) ++unit;
  return fmt::format("{:.1f} {}", bytes, kUnits[unit]);
}

}  // namespace jdmix
