#include "model/records.hpp"

#include <algorithm>
#include <utility>

#include "support/fail.hpp"

namespace jdmix {
namespace {

class Interpreter {
 public:
  explicit Interpreter(Records records) : records_(std::move(records)), edges_(records_.edges) {}

  Interpretation run(std::optional<GraphKind> wanted) {
    if (!wanted) drop_sides_that_fail();
    const GraphKind kind = wanted ? *wanted : declared_kind();
    Input input(kind == GraphKind::kDirected    ? directed()
                : kind == GraphKind::kBipartite ? bipartite()
                                                : undirected(!wanted));
    input.remarks = std::move(remarks_);
    input.ignored = std::move(ignored_);
    return {std::move(input), std::move(origin_)};
  }

 private:
  [[nodiscard]] bool has_arcs() const {
    return records_.directions == Directions::kArcs || records_.directions == Directions::kCells;
  }
  [[nodiscard]] bool has_both_orders() const {
    return std::ranges::any_of(edges_, [](Edge edge) { return edge.u < edge.v; }) &&
           std::ranges::any_of(edges_, [](Edge edge) { return edge.u > edge.v; });
  }

  struct Pairs {
    usize all;
    usize mutual;
  };

  [[nodiscard]] Pairs count_pairs() const {
    const Graph arcs(records_.vertex_count, edges_, {}, GraphKind::kDirected);
    const usize pairs = Graph(records_.vertex_count, arcs.edges()).edges().size();
    return {pairs, arcs.edges().size() - pairs};
  }

  bool is_every_arc_mutual() {
    if (!is_mutual_) {
      const Pairs pairs = count_pairs();
      is_mutual_ = pairs.mutual == pairs.all;
    }
    return *is_mutual_;
  }

  void drop_sides_that_fail() {
    std::vector<u8>& is_right = records_.is_right;
    if (is_right.empty()) return;
    const auto crosses = [&](Edge edge) { return is_right[edge.u] != is_right[edge.v]; };
    const bool has_two = std::ranges::min(is_right) != std::ranges::max(is_right);
    if (has_two && std::ranges::all_of(edges_, crosses) && std::ranges::all_of(records_.two_way_edges, crosses))
      return;
    if (has_two && !records_.sides_are_a_guess)
      ignored_.emplace_back("the two sides, since an edge lies within one");
    is_right.clear();
  }

  GraphKind declared_kind() {
    if (!records_.is_right.empty()) {
      const auto leaves = [&](u8 side) {
        return std::ranges::any_of(edges_, [&](Edge edge) { return records_.is_right[edge.u] == side; });
      };
      if (has_arcs() && leaves(0) && leaves(1) && !is_every_arc_mutual())
        fail(
            "the graph has two sides, and arcs from each to the other, but no null model keeps both. Say `--kind "
            "directed` or `--kind bipartite`");
      return GraphKind::kBipartite;
    }
    if (!has_arcs() || edges_.empty()) return GraphKind::kUndirected;
    if (is_every_arc_mutual()) {
      if (records_.directions == Directions::kArcs)
        remarks_.emplace_back("every arc is mutual, so the graph is undirected");
      return GraphKind::kUndirected;
    }
    if (records_.directions == Directions::kArcs || has_both_orders()) return GraphKind::kDirected;
    remarks_.push_back(
        worded("the matrix is triangular, so the graph is undirected; for arcs, say `--kind directed`"));
    return GraphKind::kUndirected;
  }

  Graph finish(GraphKind kind, u32 left_vertices = 0) {
    return {records_.vertex_count, std::move(edges_), {std::move(records_.labels), {}, {}, left_vertices}, kind};
  }

  Graph directed() {
    std::vector<Edge>& two_way = records_.two_way_edges;
    if (records_.directions == Directions::kBothWays) edges_.swap(two_way);
    for (const Edge& edge : two_way) {
      edges_.push_back(edge);
      if (edge.u != edge.v) edges_.push_back({edge.v, edge.u});
    }
    return finish(GraphKind::kDirected);
  }

  /// The two halves of a symmetric input are no repeats.
  void forget_directions() {
    if (has_arcs() && is_every_arc_mutual()) {
      std::erase_if(edges_, [](Edge edge) { return edge.u > edge.v; });
    } else if (has_arcs() && records_.is_right.empty() &&
               (records_.directions == Directions::kArcs || has_both_orders())) {
      ignored_.emplace_back("edge directions");
    }
    edges_.insert(edges_.end(), records_.two_way_edges.begin(), records_.two_way_edges.end());
  }

  Graph undirected(bool is_by_default) {
    forget_directions();
    if (!is_by_default || records_.directions != Directions::kUndeclared || !has_both_orders())
      return finish(GraphKind::kUndirected);
    // Pairs are counted only if there are repeats, which spares a plain list two sorts.
    Graph graph(records_.vertex_count, edges_, {std::move(records_.labels), {}, {}});
    if (const usize mutual = graph.dropped_repeats() > 0 ? count_pairs().mutual : 0; mutual > 0) {
      remarks_.push_back(
          worded("{} of its {} pairs stand both ways, and each counts as one edge. If they are arcs, say `--kind "
                 "directed`",
                 mutual, graph.edges().size()));
    }
    return graph;
  }

  Graph bipartite() {
    constexpr u8 kLeft = 1;
    constexpr u8 kRight = 2;
    std::vector<u8> sides(records_.vertex_count);
    const bool is_declared = !records_.is_right.empty();
    if (is_declared) forget_directions();
    for (usize vertex = 0; vertex < records_.is_right.size(); ++vertex)
      sides[vertex] = records_.is_right[vertex] != 0 ? kRight : kLeft;
    if (!is_declared) edges_.insert(edges_.end(), records_.two_way_edges.begin(), records_.two_way_edges.end());
    for (usize index = 0; !is_declared && index < edges_.size(); ++index) {
      sides[edges_[index].u] |= kLeft;
      sides[edges_[index].v] |= kRight;
    }
    const auto label_of = [&](usize vertex) {
      return records_.labels.empty() ? std::to_string(vertex) : records_.labels[vertex];
    };
    const auto shared = std::ranges::find(sides, kLeft | kRight);
    const bool is_split = shared != sides.end();
    if (is_split && records_.directions != Directions::kUndeclared) {
      fail(
          "the graph declares no sides, and the vertex {} is the first end of one edge and the second of another. "
          "Give "
          "each vertex the attribute bipartite, 0 or 1",
          label_of(static_cast<usize>(shared - sides.begin())));
    }

    std::vector<Vertex> as_left(sides.size());
    std::vector<Vertex> as_right(sides.size());
    std::vector<std::string> labels;
    const auto add_side = [&](u8 other_side, std::vector<Vertex>& index_of, const char* prefix) {
      for (Vertex vertex = 0; vertex < sides.size(); ++vertex) {
        if (sides[vertex] == other_side || (sides[vertex] == 0 && other_side == kLeft)) continue;
        index_of[vertex] = static_cast<Vertex>(origin_.size());
        origin_.push_back(vertex);
        labels.push_back((is_split ? prefix : "") + label_of(vertex));
      }
    };
    add_side(kRight, as_left, "left ");
    const auto left_vertices = static_cast<u32>(origin_.size());
    add_side(kLeft, as_right, "right ");
    for (Edge& edge : edges_) {
      edge = {sides[edge.u] == kRight ? as_right[edge.u] : as_left[edge.u],
              sides[edge.v] == kLeft ? as_left[edge.v] : as_right[edge.v]};
    }
    records_.vertex_count = origin_.size();
    if (!is_split && std::ranges::is_sorted(origin_)) origin_.clear();
    if (!origin_.empty()) records_.labels = std::move(labels);
    return finish(GraphKind::kBipartite, left_vertices);
  }

  Records records_;
  std::vector<Edge>& edges_;
  std::optional<bool> is_mutual_;
  std::vector<Vertex> origin_;
  std::vector<std::string> remarks_;
  std::vector<std::string> ignored_;
};

}  // namespace

Interpretation interpret(Records records, std::optional<GraphKind> wanted) {
  return Interpreter(std::move(records)).run(wanted);
}

}  // namespace jdmix
