#include <algorithm>

#include "common.hpp"
#include "jdmix/reports.hpp"

namespace jdmix::python {
namespace {

using OnSample = std::function<void(Array<std::int32_t>)>;

Comparison run_comparison(const Input& input, const Options& options, Count samples, bool hub,
                          const std::optional<OnSample>& on_sample, const Observer& observer) {
  CompareOptions settings{samples, hub, {}, {}};
  if (on_sample) {
    settings.receive = [call = *on_sample](const Batch& batch) {
      const nb::gil_scoped_acquire acquire;
      for (Count index = 0; index < batch.samples.count; ++index) call(edge_array(batch.edges_of(index)));
    };
  }
  return compare(input, options, settings, observer);
}

template <class Result>
nb::class_<Result> bind_result(nb::module_& module, const char* name) {
  nb::class_<Result> result(module, name);
  result.def("text", [](const Result& self) { return to_text(self); });
  result.def("json", [](const Result& self) { return to_json(self); });
  if constexpr (!std::is_same_v<Result, ExactAnalysis>) {
    result.def("html", [](const Result& self, std::string_view subject, std::string_view call) {
      return to_html(self, subject, call);
    });
  }
  return result;
}

}  // namespace

void bind_analyses(nb::module_& module) {
  bind_result<Comparison>(module, "Comparison")
      .def("values",
           [](const Comparison& self, std::size_t index) {
             return to_array<double>(self.statistics.at(index).values, {self.samples});
           })
      .def("add", [](Comparison& self, std::string name, double observed, std::vector<double> values) {
        if (values.size() != self.samples) throw nb::value_error("there must be one value for each sample");
        self.statistics.push_back(test_against_null(std::move(name), observed, std::move(values)));
      });
  module.def("compare", run_comparison, nb::arg("input"), nb::arg("options"), nb::arg("samples"), nb::arg("hub"),
             nb::arg("on_sample").none(), nb::arg("observer"), WithoutGil());

  bind_result<Diagnosis>(module, "Diagnosis").def("trace", [](const Diagnosis& self, std::size_t index) {
    return to_array<double>(self.traces.at(index).values, {self.replicas, self.times.size()});
  });
  module.def(
      "diagnose",
      [](const Input& input, const Options& options, std::uint32_t replicas, std::uint32_t draws,
         const Observer& observer) { return diagnose(input, options, {replicas, draws}, observer); },
      WithoutGil());

  bind_result<ExactAnalysis>(module, "ExactAnalysis");
  module.def(
      "exact",
      [](const Input& input, const Options& options, const Observer& observer) {
        return analyse_exactly(input, options, observer);
      },
      WithoutGil());
}

}  // namespace jdmix::python
