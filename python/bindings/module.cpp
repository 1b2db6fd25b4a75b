#include "common.hpp"
#include "jdmix/error.hpp"
#include "jdmix/files.hpp"
#include "jdmix/reports.hpp"

namespace jdmix::python {
namespace {

using EdgesIn = nb::ndarray<const std::uint32_t, nb::shape<-1, 2>, nb::c_contig, nb::device::cpu>;
using Texts = std::vector<std::string>;
using Entry = std::tuple<Count, Count, Count, std::string, std::string>;

Input input_of_edges(Count vertex_count, const EdgesIn& ends, Texts labels, const Texts& colors, Texts ignored) {
  const auto* first = reinterpret_cast<const Edge*>(ends.data());
  Graph graph(vertex_count, {first, first + ends.shape(0)}, {std::move(labels), {}, {}});
  if (!colors.empty()) graph.set_colors(colors);
  Input input(std::move(graph));
  input.ignored = std::move(ignored);
  return input;
}

Input input_of_entries(const std::vector<Entry>& given) {
  std::vector<JdmEntry> entries;
  entries.reserve(given.size());
  for (const auto& [k, l, count, color_k, color_l] : given) entries.push_back({k, l, count, color_k, color_l});
  return Input(Jdm(entries));
}

Input read(const std::filesystem::path& path, std::string format, std::optional<bool> header,
           const std::optional<std::filesystem::path>& colors) {
  return read_input(path, {std::move(format), header, colors.value_or(""), {}});
}

std::vector<Entry> entries_of(const Input& input) {
  std::vector<Entry> entries;
  for (const JdmEntry& entry : input.jdm().entries())
    entries.emplace_back(entry.k, entry.l, entry.count, entry.color_k, entry.color_l);
  return entries;
}

void make_options(Options* options, std::string_view space, std::optional<std::string_view> method,
                  double tolerance, std::optional<std::string_view> steps, std::optional<double> steps_per_edge,
                  std::optional<Count> seed, Texts statistics, std::string device, std::uint32_t threads,
                  Count steps_per_launch) {
  Options chosen(parse_space(space));
  if (method) chosen.method = parse_method(*method);
  if (steps) chosen.steps = parse_steps(*steps);
  chosen.tolerance = tolerance;
  chosen.steps_per_edge = steps_per_edge;
  chosen.seed = seed;
  chosen.statistics = std::move(statistics);
  chosen.execution = {.device = std::move(device), .threads = threads, .steps_per_launch = steps_per_launch};
  new (options) Options(std::move(chosen));
}

/// Each report also lets Python see a Ctrl-C, since its callback runs Python code.
void make_observer(Observer* observer, const std::function<void(std::string_view, Count, Count)>& progress,
                   std::function<void(const std::string&)> note) {
  new (observer)
      Observer{[progress](const Progress& now) { progress(now.stage, now.done, now.total); }, std::move(note), {}};
}

}  // namespace

void bind_inputs(nb::module_& module) {
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<MachineError> machine_error(module, "MachineError", PyExc_RuntimeError);
  module.def("version", version);
  module.def("statistic_names", statistic_names);
  module.def("write_new_file", write_new_file);

  nb::class_<Input>(module, "Input")
      .def_static("of_edges", input_of_edges, WithoutGil())
      .def_static("of_entries", input_of_entries, WithoutGil())
      .def_static("read", read, nb::arg("path"), nb::arg("format"), nb::arg("header").none(),
                  nb::arg("colors").none(), WithoutGil())
      .def_prop_ro("vertex_count", &Input::vertex_count)
      .def_prop_ro("edge_count", [](const Input& input) { return input.jdm().edge_count(); })
      .def("edges", [](const Input& input) { return edge_array(input.graph().value_or(Graph()).edges()); })
      .def("labels", [](const Input& input) { return input.vertices().labels; })
      .def("entries", entries_of)
      .def("notes", reading_notes);

  nb::class_<Options>(module, "Options")
      .def("__init__", make_options, nb::arg("space"), nb::arg("method").none(), nb::arg("tolerance"),
           nb::arg("steps").none(), nb::arg("steps_per_edge").none(), nb::arg("seed").none(),
           nb::arg("statistics"), nb::arg("device"), nb::arg("threads"), nb::arg("steps_per_launch"));
  nb::class_<Observer>(module, "Observer").def("__init__", make_observer);
}

}  // namespace jdmix::python

NB_MODULE(_core, module) {  // NOLINT
  jdmix::python::bind_inputs(module);
  jdmix::python::bind_sampling(module);
  jdmix::python::bind_analyses(module);
}
