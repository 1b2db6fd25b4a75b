// Graphs that are built to mix slowly, with rare vertices planted in an extreme arrangement.
#pragma once

#include <functional>
#include <string>

#include "support/reference.hpp"

namespace jdmix::test {

struct Planted {
  std::string kind;
  Graph graph;
};

/// The kinds take turns, and so do colours and a large fast part beside the slow one. The rest is random.
Planted planted_graph(u64 number);

/// For the other null models: those graphs without colours, made directed or bipartite in several ways, and graphs
/// that are nearly threshold graphs or nearly full matrices. None has over 2,500 edges.
Planted planted_graph(GraphKind kind, u64 number);

/// Trees, and trees with a few more edges: with long paths, with hubs, and in between. Many realizations fall
/// apart.
Planted barely_connected_graph(GraphKind kind, u64 number);

/// A graph with a statistic whose mean and standard deviation are known by symmetry.
struct KnownCase {
  Graph graph;
  std::function<double(const Edges&)> statistic;
  double mean;
  double sd;
};

/// Two hubs share nearly all neighbours. Two adjacent vertices close a triangle if they touch the same hub.
KnownCase twin_hubs(u32 common, u32 private_each);
/// Each row is joined to all hubs, but a few have a rare vertex in the place of one. The row of the first rare
/// vertex starts without hub 0, and is as likely to lack hub 1. A disguise adds many swaps that are often
/// accepted, but do not bring the first two rows together. It needs an even number of other rare rows, at least 4.
KnownCase rare_rows(u32 rows, u32 hubs, u32 other_rare_rows, bool is_disguised = false);
/// All hosts but one have both of two gateways. Each is as likely to be that one.
KnownCase dual_homed(u32 hosts);
/// A complete graph less a perfect matching, and how much of that matching is still missing.
KnownCase nearly_complete(u32 vertices);

}  // namespace jdmix::test
