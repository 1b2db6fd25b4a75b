#include <mutex>
#include <utility>

#include "jdmix/jdm.hpp"
#include "model/degree_sequence.hpp"
#include "model/partition.hpp"
#include "support/fail.hpp"
#include "support/types.hpp"

namespace jdmix {
namespace {

/// One property of the classes, repeated for each of their vertices.
std::vector<u32> by_vertex(const Jdm& jdm, u32 VertexClass::* property) {
  std::vector<u32> values;
  for (const VertexClass& group : jdm.classes()) values.insert(values.end(), group.size, group.*property);
  return values;
}

}  // namespace

/// A short JDM can stand for more vertices than fit in memory, so its partition waits until a job asks for it.
struct Input::Cache {
  std::once_flag once;
  std::unique_ptr<const Partition> partition;
};

const Partition& Partition::of(const Input& input) {
  Input::Cache& cache = *input.cache_;
  std::call_once(cache.once, [&] {
    const auto& graph = input.graph();
    cache.partition = graph ? std::make_unique<Partition>(*graph) : std::make_unique<Partition>(input.jdm());
  });
  return *cache.partition;
}

Input::Input(Graph graph) : graph_(std::move(graph)), cache_(std::make_shared<Cache>()) {
  jdm_ = Partition::of(*this).jdm_of(*graph_);
}

Input::Input(const DegreeSequence& degrees) : Input(graph_with_degrees(degrees)) { has_only_degrees_ = true; }

GraphKind Input::kind() const {
  if (graph_) return graph_->kind();
  return jdm_.is_directed() ? GraphKind::kDirected : GraphKind::kUndirected;
}

Input Input::with_colors(const std::vector<std::string>& colors) const {
  if (!graph_) fail("colours need a graph; a JDM has no vertices, so its colours go in its own entries");
  Graph graph = *graph_;
  graph.set_colors(colors);
  Input colored(std::move(graph));
  colored.has_only_degrees_ = has_only_degrees_;
  colored.remarks = remarks;
  colored.reading = reading;
  colored.ignored = ignored;
  return colored;
}

Input::Input(Jdm jdm) : jdm_(std::move(jdm)), cache_(std::make_shared<Cache>()) {}

u32 Input::vertex_count() const { return graph_ ? graph_->vertex_count() : static_cast<u32>(jdm_.vertex_count()); }

std::vector<u32> Input::degrees() const {
  return graph_ ? graph_->degrees() : by_vertex(jdm_, &VertexClass::degree);
}

std::vector<u32> Input::out_degrees() const {
  if (!jdm_.is_directed()) return {};
  return graph_ ? graph_->out_degrees() : by_vertex(jdm_, &VertexClass::out_degree);
}

VertexTable Input::vertices() const {
  if (graph_) return graph_->vertices();
  if (jdm_.color_names().empty()) return {};
  return {{}, by_vertex(jdm_, &VertexClass::color), jdm_.color_names()};
}

}  // namespace jdmix
