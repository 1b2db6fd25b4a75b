#include "cli/arguments.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstring>

#include "jdmix/error.hpp"

namespace jdmix::cli {
namespace {

/// Accepts "1e6", and refuses what CLI11 would wrap around or read as octal.
template <class Number>
Number parse_number(const std::string& text, const std::string& option, Steps least = 0,
                    Number most = Number(~Number{0})) {
  try {
    const Steps value = parse_steps(text);
    if (value >= least && value <= most) return static_cast<Number>(value);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the message below says more.
  }
  throw InputError(fmt::format("{} needs a whole number from {} to {}, not '{}'", option, to_string(least),
                               sizeof(Number) > 8 ? "1e36" : to_string(most), text));
}

/// Such as "0,5,10-19".
SampleRange parse_range(const std::string& text) {
  const std::size_t dash = text.find('-');
  const auto first = parse_number<std::uint64_t>(text.substr(0, dash), "--samples", 0, kMaxSamples - 1);
  const auto last = dash == std::string::npos
                        ? first
                        : parse_number<std::uint64_t>(text.substr(dash + 1), "--samples", first, kMaxSamples - 1);
  return {first, last - first + 1};
}

std::string listed(const std::vector<std::string>& names) { return fmt::format("{}", fmt::join(names, ", ")); }

/// Adds options to one command.
class Command {
 public:
  Command(CLI::App& program, Arguments& arguments, const char* name, const char* job, const char* example)
      : app_(*program.add_subcommand(name, job)), arguments_(arguments) {
    app_.footer(fmt::format("Example:\n  jdmix {} {}", name, example));
    app_.callback([&arguments, name] { arguments.command = name; });
    flag("--quiet,-q", arguments.quiet, "Print no notes and no progress");
  }

  Command& flag(const char* name, bool& target, const char* help) {
    app_.add_flag(name, target, help);
    return *this;
  }

  template <class Target>
  Command& text(const char* name, Target& target, const char* kind, const std::string& help,
                bool is_required = false) {
    return value(name, kind, help, [&target](const std::string& given) { target = given; }, is_required);
  }

  template <class Number, class Target>
  Command& number(const char* name, Target& target, const char* kind, const char* help, Steps least = 0,
                  bool is_required = false) {
    return value(
        name, kind, help,
        [=, &target](const std::string& given) { target = parse_number<Number>(given, name, least); },
        is_required);
  }

  Command& list(const char* name, const std::string& help, const std::function<void(const std::string&)>& add) {
    app_.add_option(name)
        ->description(help)
        ->type_name("LIST")
        ->delimiter(',')
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each(add);
    return *this;
  }

  Command& folders(const char* help, int most) {
    const auto take = [&arguments = arguments_](const std::vector<std::string>& names) {
      arguments.folders.assign(names.begin(), names.end());
    };
    app_.add_option_function<std::vector<std::string>>("DIR", take, help)
        ->required()
        ->expected(1, most)
        ->type_name("");
    return *this;
  }

  Command& input() {
    ReadOptions& read = arguments_.read;
    text("INPUT", arguments_.input, "",
         "A graph, a .jdm or a .degrees file, which may be compressed; - for standard input", true);
    value("--kind", "K", "undirected, directed or bipartite (default: what the input declares, else undirected)",
          [&read](const std::string& given) { read.kind = parse_kind(given); });
    text("--colors", read.colors, "FILE", "A table of labels and colours; classes are then (degree, colour)");
    text("--color-column", read.color_column, "C", "The column of that table, by name or by number from 1");
    app_.option_defaults()->group("Reading (a refusal says which of these it needs)");
    text("--input-format", read.format, "F", "One of " + listed(input_formats()));
    list("--columns", "A table's two ends, by name or by number from 1",
         [&read](const std::string& name) { read.columns.push_back(name); });
    choice("--header", read.header, "yes", "no", "Whether a table's first row names its columns");
    choice("--row-names", read.row_names, "yes", "no", "Whether a matrix's first column names its rows");
    choice("--comments", read.comments, "yes", "no", "Whether lines that start with #, % or // are comments");
    choice("--missing", read.skip_missing, "skip", "keep",
           "Skip the rows with an end such as NA, or keep it as a name");
    choice("--zero-weights", read.skip_zero_weights, "skip", "keep",
           "Skip the rows of weight 0, or keep them as edges");
    text("--separator", read.separator, "S", "tab, comma, semicolon, bar, blank or one character");
    text("--encoding", read.encoding, "NAME",
         "As iconv names it (default: UTF-8, or what a byte-order mark says)");
    app_.option_defaults()->group("Options");
    return *this;
  }

  Command& json() { return flag("--json", arguments_.json, "Print the result as JSON"); }
  Command& report() { return text("--report", arguments_.report, "FILE.html", "Also write a page with plots"); }
  Command& threads() {
    return number<std::uint32_t>("--threads", arguments_.settings.execution.threads, "T",
                                 "CPU threads (default: all)", 1);
  }
  Command& null_model(
      const char* help_of_space = "all, or balanced; required for the JDM of an undirected graph") {
    value("--model", "M", "What samples keep: jdm (default) or degrees",
          [&settings = arguments_.settings](const std::string& given) { settings.model = parse_model(given); });
    flag("--connected", arguments_.settings.connected, "Only connected samples");
    return text("--space", arguments_.space, "S", help_of_space);
  }
  Command& steps(const char* help) { return number<Steps>("--steps", arguments_.settings.steps, "T", help); }
  Command& statistics(const std::string& help) {
    return list("--stats", help + listed(all_statistic_names()),
                [&names = arguments_.settings.statistics](const std::string& name) { names.push_back(name); });
  }

  Command& sampling() {
    Options& settings = arguments_.settings;
    text("--method", arguments_.method, "M", "factor, sweep, swap or paper (default: the fastest for the space)");
    app_.add_option("--tolerance", settings.tolerance, "Bias to leave, in standard deviations (default: 0.001)")
        ->type_name("E");
    steps("A chain's length by hand, in proposals; for paper, in steps of Definition 2");
    app_.add_option_function<double>(
            "--steps-per-edge", [&settings](double given) { settings.steps_per_edge = given; },
            "The same, divided by the number of edges")
        ->type_name("X");
    number<std::uint64_t>("--seed", settings.seed, "S", "Default: random, and recorded");
    text("--device", settings.execution.device, "D", "auto (default), cpu, cuda, or a list such as cuda:0,1");
    threads();
    number<std::uint32_t>("--batch", settings.execution.batch, "R",
                          "Replicas for each thread or GPU stream (default: from free memory)", 1);
    return number<std::uint64_t>(
        "--steps-per-launch", settings.execution.steps_per_launch, "L",
        "Proposals for each replica in one GPU launch; selects swap if no method is given", 1);
  }

 private:
  Command& choice(const char* name, std::optional<bool>& target, const char* yes, const char* no,
                  const char* help) {
    return value(name, fmt::format("{}|{}", yes, no).c_str(), help, [=, &target](const std::string& given) {
      if (given != yes && given != no)
        throw InputError(fmt::format("{} needs {} or {}, not '{}'", name, yes, no, given));
      target = given == yes;
    });
  }

  Command& value(const char* name, const char* kind, const std::string& help,
                 const std::function<void(const std::string&)>& take, bool is_required = false) {
    app_.add_option_function<std::string>(name, take, help)->type_name(kind)->required(is_required);
    return *this;
  }

  CLI::App& app_;
  Arguments& arguments_;
};

void add_commands(CLI::App& program, Arguments& to) {
  Command(program, to, "info", "Describe a graph or a JDM", "examples/karate.edges").input().json();
  Command(program, to, "jdm", "Write the joint degree matrix", "examples/karate.edges -o karate.jdm")
      .input()
      .text("-o,--output", to.output, "FILE", "A new file (default: standard output)")
      .text("--format", to.format, "F", "One of " + listed(jdm_formats()));
  Command(program, to, "sample", "Write an ensemble of random graphs",
          "examples/karate.edges --space all -n 1000 -o out")
      .input()
      .null_model()
      .number<std::uint64_t>("-n", to.count, "N", "The number of samples", 1, true)
      .text("-o,--output", to.output, "DIR", "A new or empty folder", true)
      .number<std::uint64_t>("--first", to.first, "K", "Make the samples K to K+N-1; needs --seed")
      .statistics("Write stats.csv, with some of ")
      .flag("--no-edges", to.no_edges, "Store only the statistics")
      .flag("--resume", to.resume, "Finish the run in DIR, or start it if there is none")
      .sampling();
  Command(program, to, "verify", "Check the files and every sample of an ensemble", "out")
      .folders("An ensemble", 1)
      .threads();
  Command(program, to, "export", "Write samples as graph files, with their labels",
          "out --format graphml --samples 0-9 -o graphs")
      .folders("An ensemble", 1)
      .threads()
      .text("--format", to.format, "F", "One of " + listed(graph_formats()), true)
      .text("-o,--output", to.output, "OUT",
            "A new folder; or, for one sample, a file with the format's extension", true)
      .list("--samples", "Such as 0,5,10-19 (default: all)",
            [&to](const std::string& text) { to.chosen_samples.push_back(parse_range(text)); });
  Command(program, to, "merge", "Join runs that cover different sample numbers", "part-* -o merged")
      .folders("Finished ensembles", -1)
      .text("-o,--output", to.output, "DIR", "A new or empty folder", true);
  Command(program, to, "compare", "Hold a graph against its null ensemble", "examples/karate.edges -n 10000")
      .input()
      .number<std::uint64_t>("-n", to.count, "N", "The number of samples", 1, true)
      .null_model("all (default) or balanced")
      .statistics("By default the cheap ones that fit the graph, of ")
      .flag("--hub", to.hub, "Sample from a hub, which makes p valid however badly the chain mixes")
      .json()
      .report()
      .sampling();
  Command(program, to, "diagnose", "Check across many replicas that a method has mixed",
          "examples/karate.edges --space all")
      .input()
      .null_model()
      .number<std::uint32_t>("-n,--replicas", to.count, "R",
                             "Default: 2048, or fewer for a large graph on the CPU", 1)
      .number<std::uint32_t>("--draws", to.draws, "D",
                             "Checkpoints from the run length on (default: 8; split R-hat needs 100)", 2)
      .text("--traces", to.traces, "FILE.json", "Also write the traces, as (chain, draw) arrays for ArviZ")
      .json()
      .report()
      .sampling();
  Command(program, to, "exact", "Count the realizations of a small case, and analyse its chain",
          "examples/two-regular.jdm --space balanced")
      .input()
      .null_model()
      .text("--method", to.method, "M", "paper (default for an undirected JDM) or swap")
      .steps("Follow the distance from uniform up to this many steps (default: until it is below 1e-6)")
      .json();
}

}  // namespace

Options Arguments::options(GraphKind kind) const {
  Options chosen = settings;
  chosen.space = parse_space(space.empty() && command == "compare" ? "all" : space, kind, settings.model);
  if (!method.empty()) chosen.method = parse_method(method);
  return chosen;
}

std::string Arguments::command_line(std::uint64_t seed) const {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::strchr("_-./,:=+", letter) != nullptr;
  };
  std::string line = "jdmix";
  for (const std::string& word : words) {
    const bool needs_quotes = word.empty() || !std::ranges::all_of(word, is_plain);
    line += needs_quotes ? " '" + boost::replace_all_copy(word, "'", R"('\'')") + "'" : " " + word;
  }
  return settings.seed ? line : fmt::format("{} --seed {}", line, seed);
}

std::optional<Arguments> parse_arguments(int count, const char* const* words) {
  Arguments arguments;
  arguments.words.assign(words + 1, words + count);
  CLI::App program("Random graphs with a given joint degree matrix or given degrees, on GPUs and CPUs.", "jdmix");
  program.set_version_flag("--version", fmt::format("jdmix {}", version()));
  program.footer("Run jdmix COMMAND --help for the options of a command, and an example.");
  program.require_subcommand(0, 1);
  add_commands(program, arguments);
  try {
    program.parse(count, words);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) throw InputError(std::string(error.what()) + "; see --help");
    program.exit(error);
    return std::nullopt;
  }
  if (arguments.command.empty()) throw InputError("give a command.\n\n" + program.help());
  return arguments;
}

}  // namespace jdmix::cli
