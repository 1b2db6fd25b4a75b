#include "common.hpp"
#include "jdmix/error.hpp"
#include "jdmix/reports.hpp"
#include "support/machine.hpp"
#include "support/wording.hpp"

namespace jdmix::python {
namespace {

void make_options(Options* options, GraphKind kind, std::string_view model, bool connected, std::string_view space,
                  std::optional<std::string_view> method, double tolerance, std::optional<std::string_view> steps,
                  std::optional<double> steps_per_edge, std::optional<Count> seed, Texts statistics,
                  std::string device, std::uint32_t threads, Count steps_per_launch) {
  Options chosen(parse_space(space, kind, parse_model(model)));
  chosen.model = parse_model(model);
  chosen.connected = connected;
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
                   const std::function<void(std::string_view, bool)>& tell) {
  new (observer) Observer{[progress](const Progress& now) { progress(now.stage, now.done, now.total); },
                          [tell](const Note& note) { tell(note, note.level == Note::Level::kWarning); },
                          {}};
}

void translate_thread_failure(const std::exception_ptr& failure, void* machine_error) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::system_error& error) {
    if (!is_thread_failure(error)) throw;
    PyErr_SetString(static_cast<PyObject*>(machine_error),
                    "cannot start so many threads; ask for fewer with threads=");
  }
}

void bind_settings(nb::module_& module) {
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<MachineError> machine_error(module, "MachineError", PyExc_RuntimeError);
  nb::register_exception_translator(translate_thread_failure, machine_error.ptr());
  module.def("version", version);
  module.def("statistic_names",
             [](GraphKind kind, std::string_view model) { return statistic_names(kind, parse_model(model)); });
  module.def("write_new_file", write_new_file);

  nb::class_<Options>(module, "Options")
      .def("__init__", make_options, nb::arg("kind"), nb::arg("model"), nb::arg("connected"), nb::arg("space"),
           nb::arg("method").none(), nb::arg("tolerance"), nb::arg("steps").none(),
           nb::arg("steps_per_edge").none(), nb::arg("seed").none(), nb::arg("statistics"), nb::arg("device"),
           nb::arg("threads"), nb::arg("steps_per_launch"));
  nb::class_<Observer>(module, "Observer").def("__init__", make_observer);
}

}  // namespace
}  // namespace jdmix::python

NB_MODULE(_core, module) {  // NOLINT
  jdmix::word_messages_for(jdmix::FrontEnd::kPython);
  jdmix::python::bind_settings(module);
  jdmix::python::bind_inputs(module);
  jdmix::python::bind_sampling(module);
  jdmix::python::bind_analyses(module);
}
