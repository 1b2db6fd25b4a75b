#include "jdmix/ensemble.hpp"
#include "jdmix/replicas.hpp"
#include "jdmix/reports.hpp"
#include "sampling/sample_range.hpp"
#include "stream.hpp"

namespace jdmix::python {
namespace {

std::string fill(const Sampler& sampler, Count first, const EdgesOut& edges, const ValuesOut& values,
                 const Observer& observer) {
  const Destination destination(first, edges, values);
  const auto receive = [&](const Batch& batch) { destination.store(batch); };
  return sampler.run({destination.samples}, {.edges = edges.shape(0) > 0, .in_order = false}, receive, observer)
      .device;
}

nb::ndarray<nb::array_api, std::int32_t> on_gpu(const Sampler& sampler, Count first, Count count,
                                                const Observer& observer) {
  auto samples = std::make_unique<GpuSamples>();
  {
    const nb::gil_scoped_release release;
    *samples = sampler.sample_on_gpu({first, count}, observer);
  }
  const GpuSamples view = *samples;
  return {view.edges.get(),
          {count, view.edge_count, 2},
          owner_of(std::move(samples)),
          {},
          nb::dtype<std::int32_t>(),
          nb::device::cuda::value,
          view.gpu};
}

void write(const Input& input, const Options& options, const std::filesystem::path& folder, Count first,
           Count count, bool edges, bool resume, const Observer& observer) {
  write_ensemble(input, options, folder, {{first, count}, edges, resume, {}}, observer);
}

std::vector<std::pair<Count, Count>> ranges_of(const Ensemble& ensemble) {
  std::vector<std::pair<Count, Count>> ranges;
  for (const SampleRange& range : ensemble.ranges()) ranges.emplace_back(range.first, range.count);
  return ranges;
}

Replicas replicas_from_many(const std::vector<Input>& inputs, const Options& options, std::uint32_t copies,
                            const Observer& observer) {
  std::vector<Graph> starts;
  starts.reserve(inputs.size());
  for (const Input& input : inputs) {
    const auto& graph = input.graph();
    starts.push_back(graph ? *graph : balanced_realization(input.jdm()));
  }
  return {starts, options, copies, observer};
}

}  // namespace

void bind_sampling(nb::module_& module) {
  module.def("check_request",
             [](Count first, Count count, const Options& options) { check_request({first, count}, options); });
  module.def("write_ensemble", write, WithoutGil());

  nb::class_<Sampler>(module, "Sampler")
      .def(nb::init<const Input&, const Options&, const Observer&>(), WithoutGil())
      .def("plan", [](const Sampler& sampler) { return to_json(sampler.plan()); })
      .def("columns", &Sampler::statistic_columns)
      .def("fill", fill, WithoutGil())
      .def("on_gpu", on_gpu);

  nb::class_<Stream>(module, "Stream")
      .def(nb::init<const Sampler&, Count, Count>())
      .def("fill", &Stream::fill, WithoutGil());

  nb::class_<Ensemble>(module, "Ensemble")
      .def(nb::init<const std::filesystem::path&, const Observer&>(), WithoutGil())
      .def_prop_ro("vertex_count", [](const Ensemble& ensemble) { return ensemble.degrees().size(); })
      .def_prop_ro("edge_count", &Ensemble::edge_count)
      .def_prop_ro("left_vertices", [](const Ensemble& ensemble) { return ensemble.vertices().left_vertices; })
      .def("plan", [](const Ensemble& ensemble) { return to_json(ensemble.plan()); })
      .def("labels", [](const Ensemble& ensemble) { return ensemble.vertices().labels; })
      .def("columns", &Ensemble::statistic_columns)
      .def("ranges", ranges_of)
      .def("statistics",
           [](const Ensemble& ensemble) {
             std::vector<double> values = ensemble.statistics();
             const std::size_t count = values.size();
             return to_array<double>(std::move(values), {count});
           })
      .def(
          "fill",
          [](const Ensemble& ensemble, Count first, const EdgesOut& edges, const Observer& observer) {
            ensemble.read(
                {first, edges.shape(0)},
                [&](const Batch& batch) { store_edges(batch, batch.samples, first, edges); }, observer);
          },
          WithoutGil());

  nb::class_<Replicas>(module, "Replicas")
      .def(nb::init<const Input&, const Options&, std::uint32_t, const Observer&>(), WithoutGil())
      .def_static("from_many", replicas_from_many, WithoutGil())
      .def(
          "advance",
          [](Replicas& replicas, std::string_view steps, const Observer& observer) {
            replicas.advance(parse_steps(steps), observer);
          },
          WithoutGil())
      .def("edges",
           [](const Replicas& replicas, std::uint32_t replica) { return edge_array(replicas.edges(replica)); })
      .def(
          "counters",
          [](const Replicas& replicas, std::optional<std::uint32_t> replica) {
            return to_json(replica ? replicas.counters(*replica) : replicas.counters());
          },
          nb::arg("replica").none())
      .def_prop_ro("size", &Replicas::size)
      .def_prop_ro("elapsed", [](const Replicas& replicas) { return to_string(replicas.elapsed()); })
      .def_prop_ro("seed", &Replicas::seed)
      .def_prop_ro("device", &Replicas::device);
}

}  // namespace jdmix::python
