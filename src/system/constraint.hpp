#pragma once

#include "support/types.hpp"

namespace jdmix {

/// What may refuse a swap that keeps the graph simple.
enum class Constraint : u8 {
  kNone,
  kBalance,     ///< No member of a pool may have two stubs more in a block than another.
  kComponents,  ///< No component may have fewer vertices than `SwapSystem::least_component`.
};

}  // namespace jdmix
