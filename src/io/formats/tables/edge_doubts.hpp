// What only the whole of an edge list can show: that its first rows had a second reading after all.
#pragma once

#include "io/formats/tables/edge_columns.hpp"
#include "io/formats/vertex_labels.hpp"

namespace jdmix {

/// Throws if the edges, which are in the order of the rows, leave a doubt that no option has settled.
void refuse_doubtful_edges(const NumberedEdges& list, const TableReader& table, const EdgeColumns& columns,
                           const ReadOptions& options);

}  // namespace jdmix
