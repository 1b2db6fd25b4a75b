// One reader for each format. Each throws `InputError` with the cause and the line.
#pragma once

#include "io/text/text_source.hpp"
#include "jdmix/files.hpp"

namespace jdmix {

/// An edge list or a matrix.
Input read_table(TextSource& source, const ReadOptions& options);
Input read_matrix_market(TextSource& source, const ReadOptions& options);
Input read_metis(TextSource& source, const ReadOptions& options);
Input read_pajek(TextSource& source, const ReadOptions& options);
Input read_gml(TextSource& source, const ReadOptions& options);
Input read_graphml(TextSource& source, const ReadOptions& options);
Input read_gexf(TextSource& source, const ReadOptions& options);
Input read_sif(TextSource& source, const ReadOptions& options);

Input read_degrees(TextSource& source, const ReadOptions& options);
Input read_jdm_lines(TextSource& source, const ReadOptions& options);
Input read_networkx_jdm(TextSource& source, const ReadOptions& options);
Input read_igraph_jdm(TextSource& source, const ReadOptions& options);
Input read_graph_tool_jdm(TextSource& source, const ReadOptions& options);

/// The colour of each vertex of `graph`, from a table of labels and colours.
std::vector<std::string> read_colors(TextSource& source, const Graph& graph, const ReadOptions& options);

}  // namespace jdmix
