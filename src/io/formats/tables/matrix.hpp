#pragma once

#include "io/formats/tables/matrix_layout.hpp"

namespace jdmix {

/// An adjacency matrix, or the incidence matrix of a bipartite graph, whose rows are one side and whose columns
/// are the other. `options.format` says which, or else the names and the shape must.
Input read_matrix(TableReader& table, const MatrixLayout& layout, const ReadOptions& options);

}  // namespace jdmix
