// Plain, slow and independent versions of what the product does, and the cases that tests share.
#pragma once

#include <array>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "chain/tuning.hpp"
#include "jdmix/sampler.hpp"

namespace jdmix::test {

using Edges = std::vector<Edge>;

struct SmallCase {
  std::string name;
  Jdm jdm;
  u32 balanced;
  u32 all;
  double relaxation_balanced;  ///< Of Definition 2; 0 where there is one realization.
  double relaxation_all;
};

/// Counts and relaxation times that a separate program found by brute force.
const std::vector<SmallCase>& small_cases();

Jdm jdm_of(const std::vector<std::array<u64, 3>>& lines);
Graph karate();
Graph random_graph(u32 vertices, double density, std::mt19937_64& random);
/// Preferential attachment, for many classes and sparse blocks.
Graph heavy_tailed_graph(u32 vertices, u32 edges_per_vertex, std::mt19937_64& random);
/// Each vertex has nearly all the neighbours of those before it, as in networks of trade. Most blocks are
/// complete.
Graph nested_graph(u32 vertices, std::mt19937_64& random);
Graph with_random_colors(Graph graph, u32 colors, std::mt19937_64& random);

/// Distinct JDMs of random graphs on 4 to `most_vertices` vertices, a third of them coloured.
std::vector<Jdm> small_jdms(u32 count, u32 most_vertices, u64 seed);

Edges sorted(Edges edges);
/// Straight from the definition. `like` gives the vertices' classes.
bool is_balanced_like(const Graph& like, const Edges& edges);
/// True if the edges form a simple graph in the space, with the classes and the JDM of `like`.
bool realizes(const Graph& like, const Edges& edges, Space space);
/// Every such graph, by trying all sets of edges.
std::vector<Edges> all_realizations(const Graph& like, Space space);
u64 count_triangles(u32 vertices, const Edges& edges);

/// Sanitizers look for faults in memory, for which fewer samples do as well.
#ifdef __SANITIZE_ADDRESS__
inline constexpr u64 kSlowdown = 10;
#else
inline constexpr u64 kSlowdown = 1;
#endif

/// The limit on every p-value of these tests. They make a few hundred, so a right sampler passes them all with a
/// probability above 0.999, whatever the seeds.
inline constexpr double kLeastP = 1e-6;
/// The same limit for a normal score.
inline constexpr double kMostZ = 4.9;

/// Pearson's test. Cells that expect fewer than ten are pooled; a count where none is possible gives 0.
double chi_square_p(const std::vector<double>& counts, const std::vector<double>& probabilities);

/// Counts graphs against a list of the possible ones.
class Tally {
 public:
  explicit Tally(const std::vector<Edges>& states);

  void add(const Edges& edges);
  void add_samples(const Sampler& sampler, u64 count);
  [[nodiscard]] double p_against(std::vector<double> law) const;
  [[nodiscard]] double p_of_uniform() const;

 private:
  std::map<Edges, usize> index_of_;
  std::vector<double> counts_;  ///< The last is for graphs that are not in the list.
};

Options options_for(Space space, Method method, u64 seed);
Sampler tuned_sampler(const Input& input, const Options& options, const Tuning& tuning);

struct Way {
  Space space;
  Method method;
};
inline constexpr std::array kAllWays{Way{Space::kBalanced, Method::kFactor}, Way{Space::kBalanced, Method::kSweep},
                                     Way{Space::kBalanced, Method::kSwap},   Way{Space::kBalanced, Method::kPaper},
                                     Way{Space::kAll, Method::kSweep},       Way{Space::kAll, Method::kSwap},
                                     Way{Space::kAll, Method::kPaper}};
std::string describe(Way way);

/// The paths of large graphs: hash sets, rows of several words and 32-bit indices; then lists, with many strands.
inline constexpr PoolTuning kHashedPools{.small_cells = 0};
inline constexpr PoolTuning kListedPools{.small_cells = 0, .longest_list = 64, .bitset_cells_per_stub = 1024};
inline constexpr std::array kLargeGraphTunings{
    Tuning{0, 0, 0, 19, 16, Tuning::Rows::kBits, kHashedPools, kListedPools},
    Tuning{0, 0, 65'535, 1, 1, Tuning::Rows::kLists, kListedPools, kHashedPools}};

/// Every class with a block that is at least half full trades.
inline constexpr Tuning kEagerTrades{.trade_below = 2};

/// A degree-2 vertex that touches the vertex of degree 3 also touches one of two hubs, but can change hubs only by
/// meeting the one other such vertex.
Jdm rare_rows_jdm(u64 hub_degree);
/// Two hubs with 970 common neighbours. Vertex 0 has 30 leaves, and vertex 1 has 30 neighbours of degree 3.
/// The common neighbours fill a block, which sweeps skip, unless `has_stranger` adds another vertex of degree 2.
Graph twin_hubs_graph(bool has_stranger);

}  // namespace jdmix::test
