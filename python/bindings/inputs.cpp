#include "common.hpp"
#include "io/text/column_names.hpp"
#include "jdmix/files.hpp"
#include "model/records.hpp"

namespace jdmix::python {
namespace {

using EdgesIn = nb::ndarray<const std::uint32_t, nb::shape<-1, 2>, nb::c_contig, nb::device::cpu>;
using SidesIn = nb::ndarray<const std::uint8_t, nb::shape<-1>, nb::c_contig, nb::device::cpu>;
/// k, l, the count, the two colours, and the two out-degrees.
using Entry = std::tuple<Count, Count, Count, std::string, std::string, Count, Count>;

std::pair<Input, std::vector<Vertex>> input_of_edges(Count vertex_count, const EdgesIn& ends, Texts labels,
                                                     Directions directions, const SidesIn& is_right,
                                                     bool sides_are_a_guess, std::optional<GraphKind> kind,
                                                     const Texts& ignored) {
  const auto* first = reinterpret_cast<const Edge*>(ends.data());
  auto [input, origin] = interpret({vertex_count,
                                    std::move(labels),
                                    {first, first + ends.shape(0)},
                                    directions,
                                    {},
                                    {is_right.data(), is_right.data() + is_right.size()},
                                    sides_are_a_guess},
                                   kind);
  input.ignored.insert(input.ignored.end(), ignored.begin(), ignored.end());
  return {std::move(input), std::move(origin)};
}

Input input_of_degrees(GraphKind kind, std::vector<Count> first, std::vector<Count> second) {
  return Input(DegreeSequence{kind, std::move(first), std::move(second)});
}

Input input_of_entries(const std::vector<Entry>& given, bool is_directed) {
  std::vector<JdmEntry> entries;
  entries.reserve(given.size());
  for (const auto& [k, l, count, color_k, color_l, out_k, out_l] : given)
    entries.push_back({k, l, count, color_k, color_l, {}, out_k, out_l});
  return Input(Jdm(entries, is_directed));
}

std::vector<Entry> entries_of(const Input& input) {
  std::vector<Entry> entries;
  for (const JdmEntry& entry : input.jdm().entries())
    entries.emplace_back(entry.k, entry.l, entry.count, entry.color_k, entry.color_l, entry.out_k, entry.out_l);
  return entries;
}

/// What pickling keeps. A graph has its edges as bytes, and a bare JDM its entries.
using State = std::tuple<std::optional<nb::bytes>, std::vector<Entry>, Count, GraphKind, bool, Texts,
                         std::vector<std::uint32_t>, Texts, std::uint32_t, std::string, Texts, Texts>;

State state_of(const Input& input) {
  const auto& graph = input.graph();
  const VertexTable vertices = input.vertices();
  std::optional<nb::bytes> edges;
  if (graph) edges.emplace(graph->edges().data(), graph->edges().size() * sizeof(Edge));
  return {edges,
          graph ? std::vector<Entry>() : entries_of(input),
          input.vertex_count(),
          input.kind(),
          input.has_only_degrees(),
          vertices.labels,
          vertices.colors,
          vertices.color_names,
          vertices.left_vertices,
          input.reading,
          input.remarks,
          input.ignored};
}

void restore(Input* input, const State& state) {
  const auto& [bytes, entries, count, kind, has_only_degrees, labels, colors, color_names, left_vertices, reading,
               remarks, ignored] = state;
  if (bytes) {
    const std::span edges(static_cast<const Edge*>(bytes->data()), bytes->size() / sizeof(Edge));
    Graph graph(count, {edges.begin(), edges.end()}, {labels, colors, color_names, left_vertices}, kind);
    new (input) Input(has_only_degrees ? Input(degree_sequence_of(graph)) : Input(std::move(graph)));
  } else {
    new (input) Input(input_of_entries(entries, kind == GraphKind::kDirected));
  }
  input->reading = reading;
  input->remarks = remarks;
  input->ignored = ignored;
}

std::optional<std::pair<std::size_t, std::size_t>> ends_named_by(const Texts& names) {
  const auto ends = named_ends(names);
  return ends ? std::optional(std::pair(ends->source, ends->target)) : std::nullopt;
}

}  // namespace

void bind_inputs(nb::module_& module) {
  module.def("named_ends", ends_named_by);
  module.def("names_weights", names_weights);
  module.def("names_ids", names_ids);
  module.def("names_other_attribute", names_other_attribute);

  nb::enum_<GraphKind>(module, "Kind")
      .value("undirected", GraphKind::kUndirected)
      .value("directed", GraphKind::kDirected)
      .value("bipartite", GraphKind::kBipartite);
  module.def("parse_kind", parse_kind);
  nb::enum_<Directions>(module, "Directions")
      .value("undeclared", Directions::kUndeclared)
      .value("both_ways", Directions::kBothWays)
      .value("arcs", Directions::kArcs)
      .value("cells", Directions::kCells);

  nb::class_<ReadOptions>(module, "ReadOptions")
      .def(nb::init<>())
      .def_rw("kind", &ReadOptions::kind, nb::arg().none())
      .def_rw("format", &ReadOptions::format)
      .def_rw("header", &ReadOptions::header)
      .def_rw("colors", &ReadOptions::colors)
      .def_rw("columns", &ReadOptions::columns)
      .def_rw("color_column", &ReadOptions::color_column)
      .def_rw("encoding", &ReadOptions::encoding)
      .def_rw("separator", &ReadOptions::separator)
      .def_rw("comments", &ReadOptions::comments)
      .def_rw("row_names", &ReadOptions::row_names)
      .def_rw("skip_missing", &ReadOptions::skip_missing)
      .def_rw("skip_zero_weights", &ReadOptions::skip_zero_weights);

  nb::class_<Input>(module, "Input")
      .def_static("of_edges", input_of_edges, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
                  nb::arg().none(), nb::arg(), WithoutGil())
      .def_static("of_degrees", input_of_degrees, WithoutGil())
      .def_static("of_entries", input_of_entries, WithoutGil())
      .def_static("read", read_input, WithoutGil())
      .def("with_colors", &Input::with_colors, WithoutGil())
      .def_prop_ro("vertex_count", &Input::vertex_count)
      .def_prop_ro("edge_count", [](const Input& input) { return input.jdm().edge_count(); })
      .def_prop_ro("is_graph", [](const Input& input) { return input.graph() && !input.has_only_degrees(); })
      .def_prop_ro("has_only_degrees", &Input::has_only_degrees)
      .def_prop_ro("kind", &Input::kind)
      .def_prop_ro("left_vertices",
                   [](const Input& input) {
                     const auto& graph = input.graph();
                     return graph ? graph->vertices().left_vertices : 0;
                   })
      .def("edges", [](const Input& input) { return edge_array(input.graph().value_or(Graph()).edges()); })
      .def("labels", [](const Input& input) { return input.vertices().labels; })
      .def("entries", entries_of)
      .def("notes", reading_notes)
      .def("report", report_reading)
      .def("__getstate__", state_of)
      .def("__setstate__", restore);
}

}  // namespace jdmix::python
