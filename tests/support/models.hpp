// Every kind of graph under every null model: cases, and their realizations by brute force.
#pragma once

#include "support/reference.hpp"

namespace jdmix::test {

struct Null {
  GraphKind kind;
  Model model;
  bool connected = false;
};

/// All but the JDM of an undirected graph, which has tests of its own.
inline constexpr std::array kOtherNulls{
    Null{GraphKind::kUndirected, Model::kDegrees}, Null{GraphKind::kDirected, Model::kDegrees},
    Null{GraphKind::kBipartite, Model::kDegrees}, Null{GraphKind::kDirected, Model::kJdm},
    Null{GraphKind::kBipartite, Model::kJdm}};

std::string describe(Null null);
Options options_for(Null null, u64 seed);

/// The first half of a bipartite graph's vertices is its left side.
Graph graph_of_kind(GraphKind kind, u32 vertices, const Edges& edges);
Graph random_graph(GraphKind kind, u32 vertices, double density, std::mt19937_64& random);

/// As a graph of this kind keeps them.
Edges canonical(GraphKind kind, Edges edges);
bool is_connected(u32 vertices, const Edges& edges);
/// By trying every way to give each vertex its neighbours.
std::vector<Edges> all_realizations(const Graph& like, Null null);

/// The p-value of the samples, under the uniform law on `states`.
double p_of_uniform(const Sampler& sampler, const std::vector<Edges>& states);

}  // namespace jdmix::test
