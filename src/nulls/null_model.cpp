#include "nulls/null_model.hpp"

#include "model/partition.hpp"
#include "nulls/degrees.hpp"
#include "nulls/joint_degrees.hpp"
#include "support/fail.hpp"

namespace jdmix {

std::optional<std::vector<LocalEdge>> NullModel::observed() const {
  const auto& graph = input_.graph();
  if (!graph) return std::nullopt;
  std::vector<LocalEdge> edges = local_edges(graph->edges());
  if (!admits(edges)) return std::nullopt;
  return edges;
}

CompiledNull NullModel::compile(Method method, const Monitor& monitor) const {
  auto start = method == Method::kFactor ? std::nullopt : observed();
  if (!start && input_.graph() && method != Method::kFactor)
    monitor.warn("the input graph is not balanced, so the chain starts from a constructed balanced realization");
  return {system(), start ? std::move(*start) : construction(), Partition::of(input_).vertex_of};
}

std::unique_ptr<NullModel> null_model_of(const Input& input, Space space, Model model) {
  if (model == Model::kJdm) {
    if (input.has_only_degrees()) fail("bare degrees have no JDM to keep; use `--model degrees`");
    if (space == Space::kBalanced) require_undirected(input.jdm());
    return std::make_unique<JointDegrees>(input, space);
  }
  if (space == Space::kBalanced) fail("only a JDM has the space balanced; `--model degrees` takes `--space all`");
  if (const auto& graph = input.graph(); graph ? graph->has_colors() : !input.jdm().color_names().empty()) {
    fail(
        "`--model degrees` cannot keep colours: swaps do not reach all graphs with given degrees and given "
        "numbers "
        "of edges between colours. Leave out the colours, or use `--model jdm`");
  }
  return std::make_unique<Degrees>(input);
}

std::string null_in_words(GraphKind kind, Model model, bool connected) {
  if (kind == GraphKind::kUndirected && model == Model::kJdm && !connected) return "";
  return fmt::format("{}{}, model {}, ", connected ? "connected, " : "", name(kind), name(model));
}

Space parse_space(std::string_view text, GraphKind kind, Model model) {
  const bool has_one_space = kind == GraphKind::kDirected || model == Model::kDegrees;
  return text.empty() && has_one_space ? Space::kAll : parse_space(text);
}

}  // namespace jdmix
