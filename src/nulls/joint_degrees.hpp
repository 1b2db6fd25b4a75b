// The graphs with a given JDM. Each class is a group and a pool, and each entry of the matrix a block.
#pragma once

#include "jdmix/jdm.hpp"
#include "jdmix/options.hpp"
#include "nulls/compiled_null.hpp"
#include "support/monitor.hpp"

namespace jdmix {

SwapSystem swap_system_of(const Jdm& jdm, Space space);

/// The input's graph, unless it has none or that lies outside the space.
std::optional<std::vector<LocalEdge>> realization_in(const Input& input, Space space);

/// A chain starts from the input's graph if that lies in the space. Else it starts from the construction, as
/// `factor` always does.
CompiledNull compile_jdm(const Input& input, Space space, Method method, const Monitor& monitor);

}  // namespace jdmix
