#pragma once

#include <cstdint>

namespace jdmix {

inline constexpr std::uint64_t kMaxVertices = 1'000'000'000;
inline constexpr std::uint64_t kMaxEdges = 1'000'000'000;
inline constexpr std::uint64_t kMaxClasses = 65'535;
/// Sample numbers lie below this.
inline constexpr std::uint64_t kMaxSamples = 1'000'000'000'000'000;

}  // namespace jdmix
