// Each command: arguments in, one library call, results out.
#include "cli/commands.hpp"

#include <fmt/format.h>

#include <chrono>
#include <map>
#include <sstream>

#include "jdmix/error.hpp"
#include "jdmix/reports.hpp"

namespace jdmix::cli {
namespace {

struct Context {
  const Arguments& arguments;
  const Cluster& cluster;
  Console& console;

  [[nodiscard]] Input read() const {
    Input input = read_input(arguments.input, arguments.read);
    report_reading(input, {{}, [&](const Note& note) { console.note(note); }, {}});
    return input;
  }

  template <class Result>
  void print(const Result& result) const {
    console.clear_bar();
    fmt::print("{}", arguments.json ? to_json(result) : to_text(result));
  }
};

ExitStatus info(const Context& context) {
  context.print(read_input(context.arguments.input, context.arguments.read));
  return kSuccess;
}

ExitStatus jdm(const Context& context) {
  const Arguments& arguments = context.arguments;
  require_new_file(arguments.output);
  std::ostringstream text;
  const std::string format = arguments.format.empty() ? "jdm" : arguments.format;
  const Input input = context.read();
  if (input.has_only_degrees()) throw InputError("bare degrees have no JDM");
  const auto& graph = input.graph();
  // The matrices of other tools have no colours, and the user did not ask for those of a bipartite file.
  const bool drops_sides =
      graph && graph->kind() == GraphKind::kBipartite && !graph->has_colors() && format != "jdm";
  write_jdm(text, drops_sides ? Jdm(Graph(graph->vertex_count(), graph->edges())) : input.jdm(), format);
  arguments.output.empty() ? fmt::print("{}", text.view()) : write_new_file(arguments.output, text.view());
  return kSuccess;
}

ExitStatus sample(const Context& context) {
  const Arguments& arguments = context.arguments;
  const auto start = std::chrono::steady_clock::now();
  const Input input = context.read();
  const Options options = context.arguments.options(input.kind());
  const WriteOptions write{{arguments.first.value_or(0), arguments.count.value_or(0)},
                           !arguments.no_edges,
                           arguments.resume,
                           context.cluster};
  const WriteSummary summary = write_ensemble(input, options, arguments.output, write, context.console.observer());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  if (summary.plan.method != Method::kFactor) context.console.note(to_text(summary.counters));
  context.console.note(fmt::format("wrote {} of {} samples to {} in {}", summary.samples_made, write.samples.count,
                                   arguments.output.string(), format_duration(elapsed.count())));
  return kSuccess;
}

ExitStatus verify(const Context& context) {
  const Arguments& arguments = context.arguments;
  const Verification result =
      verify_ensemble(arguments.folders.front(), arguments.settings.execution.threads, context.console.observer());
  context.console.clear_bar();
  fmt::print("{}", to_text(result));
  return result.passed() ? kSuccess : kCheckFailed;
}

ExitStatus export_files(const Context& context) {
  const Arguments& arguments = context.arguments;
  const auto files = export_samples(Ensemble(arguments.folders.front(), context.console.observer()),
                                    arguments.chosen_samples, arguments.format, arguments.output,
                                    arguments.settings.execution.threads, context.console.observer());
  context.console.note(fmt::format("wrote {} sample{} to {}", files.size(), files.size() == 1 ? "" : "s",
                                   arguments.output.string()));
  return kSuccess;
}

ExitStatus merge(const Context& context) {
  const Arguments& arguments = context.arguments;
  for (const SampleRange& gap : merge_ensembles(arguments.folders, arguments.output, context.console.observer())) {
    fmt::print("gap: no run holds the samples {} to {}\n", gap.first, gap.end() - 1);
  }
  context.console.note(fmt::format("merged {} runs into {}", arguments.folders.size(), arguments.output.string()));
  return kSuccess;
}

ExitStatus exact(const Context& context) {
  const Input input = context.read();
  const Options options = context.arguments.options(input.kind());
  context.print(analyse_exactly(input, options, context.console.observer()));
  return kSuccess;
}

ExitStatus compare_with_null(const Context& context) {
  const Arguments& arguments = context.arguments;
  require_new_file(arguments.report);
  const Input input = context.read();
  const Options options = context.arguments.options(input.kind());
  const Comparison result =
      compare(input, options, {arguments.count.value_or(0), arguments.hub, context.cluster, {}},
              context.console.observer());
  if (context.cluster.rank > 0) return kSuccess;
  context.print(result);
  if (!arguments.report.empty())
    write_new_file(arguments.report, to_html(result, arguments.input, arguments.command_line(result.plan.seed)));
  return kSuccess;
}

ExitStatus diagnose_mixing(const Context& context) {
  const Arguments& arguments = context.arguments;
  require_new_file(arguments.report);
  require_new_file(arguments.traces);
  const Input input = context.read();
  const Options options = context.arguments.options(input.kind());
  const Diagnosis result =
      diagnose(input, options, {static_cast<std::uint32_t>(arguments.count.value_or(0)), arguments.draws},
               context.console.observer());
  context.print(result);
  if (!arguments.traces.empty()) write_new_file(arguments.traces, traces_json(result));
  if (!arguments.report.empty()) {
    const std::string replicas = arguments.count ? "" : fmt::format(" -n {}", result.replicas);
    write_new_file(arguments.report,
                   to_html(result, arguments.input, arguments.command_line(result.plan.seed) + replicas));
  }
  return result.converged ? kSuccess : kCheckFailed;
}

}  // namespace

ExitStatus run_command(const Arguments& arguments, const Cluster& cluster, Console& console) {
  const std::map<std::string, ExitStatus (*)(const Context&)> commands{{"info", info},
                                                                       {"jdm", jdm},
                                                                       {"sample", sample},
                                                                       {"verify", verify},
                                                                       {"export", export_files},
                                                                       {"merge", merge},
                                                                       {"exact", exact},
                                                                       {"compare", compare_with_null},
                                                                       {"diagnose", diagnose_mixing}};
  return commands.at(arguments.command)({arguments, cluster, console});
}

}  // namespace jdmix::cli
