#pragma once

#include "cli/arguments.hpp"
#include "cli/console.hpp"

namespace jdmix::cli {

enum ExitStatus : std::uint8_t { kSuccess = 0, kCheckFailed = 1, kBadInput = 2, kMachineFailed = 3 };

ExitStatus run_command(const Arguments& arguments, const Cluster& cluster, Console& console);

}  // namespace jdmix::cli
