#include "analysis/sample_checker.hpp"

#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "moves/union_find.hpp"
#include "support/fail.hpp"

namespace jdmix {

SampleChecker::SampleChecker(const Jdm& jdm, const VertexFacts& vertices, const Plan& plan)
    : first_neighbor_{0},
      plan_(plan),
      vertex_count_(static_cast<u32>(vertices.degrees.size())),
      left_vertices_(vertices.table.left_vertices),
      first_head_(plan.kind == GraphKind::kDirected ? vertex_count_ : 0) {
  for (Vertex tail = 0; tail < first_head_; ++tail)
    first_neighbor_.push_back(first_neighbor_.back() + vertices.out_degrees[tail]);
  for (Vertex vertex = 0; vertex < vertex_count_; ++vertex)
    first_neighbor_.push_back(first_neighbor_.back() + vertices.degrees[vertex] -
                              (first_head_ > 0 ? vertices.out_degrees[vertex] : 0));
  class_of_.resize(first_head_ + vertex_count_);
  if (plan.model == Model::kJdm) {
    expect_jdm(jdm, vertices);
    return;
  }
  members_ = {std::vector<Vertex>(class_of_.size())};
  std::iota(members_[0].begin(), members_[0].end(), 0);
  columns_ = {{{0, first_neighbor_.back()}}};
}

void SampleChecker::expect_jdm(const Jdm& jdm, const VertexFacts& vertices) {
  const auto classes = static_cast<u32>(jdm.classes().size());
  const u32 first_class_of_heads = first_head_ > 0 ? classes : 0;
  members_.resize(first_class_of_heads + classes);
  columns_.resize(members_.size());
  std::map<std::tuple<u32, u32, std::string_view>, u32> class_with;
  const auto color = [](const std::vector<std::string>& names, u32 index) {
    return names.empty() ? std::string_view() : names[index];
  };
  for (u32 index = 0; const VertexClass& group : jdm.classes())
    class_with[{group.degree, group.out_degree, color(jdm.color_names(), group.color)}] = index++;
  const auto add_member = [&](Vertex vertex, u32 index) { members_[class_of_[vertex] = index].push_back(vertex); };
  const VertexTable& table = vertices.table;
  for (Vertex vertex = 0; vertex < vertex_count_; ++vertex) {
    if (vertices.degrees[vertex] == 0) continue;
    const auto found =
        class_with.find({vertices.degrees[vertex], first_head_ > 0 ? vertices.out_degrees[vertex] : 0,
                         color(table.color_names, table.colors.empty() ? 0 : table.colors[vertex])});
    if (found == class_with.end()) fail("the JDM has no class for vertex {}", vertex);
    add_member(vertex, found->second);
    if (first_head_ > 0) add_member(first_head_ + vertex, first_class_of_heads + found->second);
  }
  for (u32 index = 0; index < classes; ++index) {
    if (members_[index].size() != jdm.classes()[index].size)
      fail("the JDM has another number of vertices of {}", jdm.describe_class(index));
  }
  for (Block block : jdm.blocks()) {
    block.b += first_class_of_heads;
    columns_[block.a].push_back({block.b, block.stubs()});
    if (!block.diagonal()) columns_[block.b].push_back({block.a, block.stubs()});
  }
}

/// Returns what keeps the edges from being listed, if anything does.
template <class Index>
std::string SampleChecker::list_neighbors(std::span<const Index> ends, const Adjacency& lists) const {
  for (usize end = 0; end < ends.size(); end += 2) {
    const u32 u = ends[end];
    const u32 v = ends[end + 1];
    if (std::max(u, v) >= vertex_count_)
      return fmt::format("it has the vertex {}, which does not exist", std::max(u, v));
    if (!lists.has_room(u) || !lists.has_room(first_head_ + v))
      return fmt::format("vertex {} has too many edges", lists.has_room(u) ? v : u);
    if (u == v) return fmt::format("vertex {} has a loop", u);
    if (plan_.kind == GraphKind::kBipartite && (u >= left_vertices_ || v < left_vertices_))
      return fmt::format("the edge from {} to {} does not lead from left to right", u, v);
    lists.add(u, first_head_ + v);
  }
  return {};
}

std::string SampleChecker::check_class(u32 index, const Adjacency& lists, Scratch& scratch) const {
  const bool must_be_balanced = plan_.space == Space::kBalanced;
  const auto size = std::max(static_cast<u32>(members_[index].size()), 1U);
  // Once the JDM holds, the sums of squares of the spectra are least exactly when they are balanced.
  u64 squares = 0;
  for (const Vertex vertex : members_[index]) {
    const std::span neighbors = lists.of(vertex);
    for (const u32 neighbor : neighbors) {
      if (std::exchange(scratch.seen_from[neighbor], vertex + 1) == vertex + 1) {
        return fmt::format("the edge between {} and {} is repeated", vertex % vertex_count_,
                           neighbor % vertex_count_);
      }
      ++scratch.totals[class_of_[neighbor]];
      if (must_be_balanced) squares += 2 * u64{scratch.spectrum[class_of_[neighbor]]++} + 1;
    }
    if (!must_be_balanced) continue;
    for (const u32 neighbor : neighbors) scratch.spectrum[class_of_[neighbor]] = 0;
  }
  u64 least_squares = 0;
  for (const Column& column : columns_[index]) {
    if (std::exchange(scratch.totals[column.toward], 0) != column.stubs) return "it has another JDM";
    const u64 floor = column.stubs / size;
    least_squares += size * floor * floor + column.stubs % size * (2 * floor + 1);
  }
  return must_be_balanced && squares != least_squares ? "it is not balanced" : "";
}

std::string SampleChecker::fault_in(const Batch& batch, u64 index, Scratch& scratch) const {
  const std::byte* sample = batch.edges.data() + index * 2 * batch.edge_count * batch.index_bytes;
  if (2 * batch.edge_count != first_neighbor_.back()) return "it has another number of edges";
  const Adjacency lists = empty_adjacency(first_neighbor_, scratch.lists);
  std::string fault;
  with_index_type(batch.index_bytes == 4, [&]<class Index>(Index) {
    fault = list_neighbors(std::span(reinterpret_cast<const Index*>(sample), 2 * batch.edge_count), lists);
  });
  scratch.seen_from.assign(class_of_.size(), 0);
  scratch.spectrum.assign(members_.size(), 0);
  scratch.totals.assign(members_.size(), 0);
  for (u32 group = 0; fault.empty() && group < members_.size(); ++group)
    fault = check_class(group, lists, scratch);
  if (fault.empty() && plan_.connected && count_components(vertex_count_, batch.edges_of(index)) > 1)
    return "it is not connected";
  return fault;
}

}  // namespace jdmix
