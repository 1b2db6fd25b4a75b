#include "analysis/sample_checker.hpp"

#include <map>
#include <utility>

#include "support/fail.hpp"

namespace jdmix {
namespace {

/// Returns what keeps the edges from being listed, if anything does.
template <class Index>
std::string list_neighbors(std::span<const Index> ends, const Adjacency& lists) {
  for (usize end = 0; end < ends.size(); end += 2) {
    for (const u32 vertex : {ends[end], ends[end + 1]}) {
      if (vertex >= lists.vertex_count) return fmt::format("it has the vertex {}, which does not exist", vertex);
      if (!lists.has_room(vertex)) return fmt::format("vertex {} has too many edges", vertex);
    }
    if (ends[end] == ends[end + 1]) return fmt::format("vertex {} has a loop", ends[end]);
    lists.add(ends[end], ends[end + 1]);
  }
  return {};
}

}  // namespace

SampleChecker::SampleChecker(const Jdm& jdm, const std::vector<u32>& degrees, const VertexTable& vertices,
                             Space space)
    : first_neighbor_{0},
      class_of_(degrees.size()),
      members_(jdm.classes().size()),
      columns_(jdm.classes().size()),
      must_be_balanced_(space == Space::kBalanced) {
  std::map<std::pair<u32, std::string_view>, u32> class_with;
  const auto color = [](const std::vector<std::string>& names, u32 index) {
    return names.empty() ? std::string_view() : names[index];
  };
  for (u32 index = 0; const VertexClass& group : jdm.classes())
    class_with[{group.degree, color(jdm.color_names(), group.color)}] = index++;
  for (Vertex vertex = 0; vertex < degrees.size(); ++vertex) {
    first_neighbor_.push_back(first_neighbor_.back() + degrees[vertex]);
    if (degrees[vertex] == 0) continue;
    const auto found = class_with.find(
        {degrees[vertex], color(vertices.color_names, vertices.colors.empty() ? 0 : vertices.colors[vertex])});
    if (found == class_with.end()) fail("the JDM has no class for vertex {}", vertex);
    class_of_[vertex] = found->second;
    members_[found->second].push_back(vertex);
  }
  for (usize index = 0; index < members_.size(); ++index) {
    if (members_[index].size() != jdm.classes()[index].size)
      fail("the JDM has another number of vertices of degree {}", jdm.classes()[index].degree);
  }
  for (const Block& block : jdm.blocks()) {
    columns_[block.a].push_back({block.b, block.stubs()});
    if (!block.diagonal()) columns_[block.b].push_back({block.a, block.stubs()});
  }
}

std::string SampleChecker::check_class(u32 index, const Adjacency& lists, Scratch& scratch) const {
  const auto size = static_cast<u32>(members_[index].size());
  // Once the JDM holds, the sums of squares of the spectra are least exactly when they are balanced.
  u64 squares = 0;
  for (const Vertex vertex : members_[index]) {
    const std::span neighbors = lists.of(vertex);
    for (const u32 neighbor : neighbors) {
      if (std::exchange(scratch.seen_from[neighbor], vertex + 1) == vertex + 1) {
        return fmt::format("the edge between {} and {} is repeated", vertex, neighbor);
      }
      ++scratch.totals[class_of_[neighbor]];
      if (must_be_balanced_) squares += 2 * u64{scratch.spectrum[class_of_[neighbor]]++} + 1;
    }
    if (!must_be_balanced_) continue;
    for (const u32 neighbor : neighbors) scratch.spectrum[class_of_[neighbor]] = 0;
  }
  u64 least_squares = 0;
  for (const Column& column : columns_[index]) {
    if (std::exchange(scratch.totals[column.toward], 0) != column.stubs) return "it has another JDM";
    const u64 floor = column.stubs / size;
    least_squares += size * floor * floor + column.stubs % size * (2 * floor + 1);
  }
  return must_be_balanced_ && squares != least_squares ? "it is not balanced" : "";
}

std::string SampleChecker::fault_in(const Batch& batch, u64 index, Scratch& scratch) const {
  const std::byte* sample = batch.edges.data() + index * 2 * batch.edge_count * batch.index_bytes;
  const Adjacency lists = empty_adjacency(first_neighbor_, scratch.lists);
  std::string fault;
  with_index_type(batch.index_bytes == 4, [&]<class Index>(Index) {
    fault = list_neighbors(std::span(reinterpret_cast<const Index*>(sample), first_neighbor_.back()), lists);
  });
  scratch.seen_from.assign(class_of_.size(), 0);
  scratch.spectrum.assign(members_.size(), 0);
  scratch.totals.assign(members_.size(), 0);
  for (u32 group = 0; fault.empty() && group < members_.size(); ++group)
    fault = check_class(group, lists, scratch);
  return fault;
}

}  // namespace jdmix
