#include "cpu/routines.hpp"

namespace jdmix {

const std::vector<Routines>& available_routines() {
  static const std::vector<Routines> kAvailable = [] {
    std::vector<Routines> found;
#ifdef __x86_64__
    const bool avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    if (avx2 && __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq")) {
      found.push_back(routines_avx512());
    }
    if (avx2) found.push_back(routines_avx2());
#endif
    found.push_back(routines_baseline());
    return found;
  }();
  return kAvailable;
}

}  // namespace jdmix
