#include <utility>

#include "jdmix/jdm.hpp"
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

Input::Input(Graph graph) : jdm_(graph), graph_(std::move(graph)) {}

Input::Input(Jdm jdm) : jdm_(std::move(jdm)) {}

u32 Input::vertex_count() const { return graph_ ? graph_->vertex_count() : static_cast<u32>(jdm_.vertex_count()); }

std::vector<u32> Input::degrees() const {
  return graph_ ? graph_->degrees() : by_vertex(jdm_, &VertexClass::degree);
}

VertexTable Input::vertices() const {
  if (graph_) return graph_->vertices();
  if (jdm_.color_names().empty()) return {};
  return {{}, by_vertex(jdm_, &VertexClass::color), jdm_.color_names()};
}

}  // namespace jdmix
