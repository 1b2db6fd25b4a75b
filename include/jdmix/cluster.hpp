#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace jdmix {

/// Processes that share one job, each of which makes the same call. By default this process is alone.
struct Cluster {
  std::uint32_t rank = 0;
  std::uint32_t size = 1;
  /// Returns every rank's message, in the order of the ranks, once all have called it.
  std::function<std::vector<std::string>(const std::string&)> exchange = [](const std::string& message) {
    return std::vector<std::string>{message};
  };
};

}  // namespace jdmix
