#include "jdmix/options.hpp"

#include <array>

#include "support/choices.hpp"
#include "support/whole_number.hpp"

namespace jdmix {
namespace {

constexpr std::array<std::string_view, 4> kMethodNames{"factor", "sweep", "swap", "paper"};
constexpr std::array<std::string_view, 2> kModelNames{"jdm", "degrees"};

}  // namespace

std::string_view name(Space space) { return space == Space::kBalanced ? "balanced" : "all"; }

std::string_view name(Method method) { return kMethodNames.at(static_cast<usize>(method)); }

std::string_view name(Model model) { return kModelNames.at(static_cast<usize>(model)); }

std::string to_string(Steps steps) { return fmt::format("{}", steps); }

Space parse_space(std::string_view text) {
  for (const Space space : {Space::kBalanced, Space::kAll}) {
    if (text == name(space)) return space;
  }
  fail(
      "{}choose a space with `--space`:\n"
      "  all       every simple graph with this JDM; the null model for an observed graph\n"
      "  balanced  only those whose edges are spread evenly within each class; the space of the paper",
      text.empty() ? "" : fmt::format("there is no space '{}'; ", text));
}

Method parse_method(std::string_view text) { return parse_choice<Method>("method", kMethodNames, text); }

Model parse_model(std::string_view text) { return parse_choice<Model>("model", kModelNames, text); }

Steps parse_steps(std::string_view text) {
  const auto steps = parse_whole_number(text);
  if (!steps) fail("'{}' is not a whole number below 1e37", text);
  return *steps;
}

std::string_view version() { return JDMIX_VERSION; }

}  // namespace jdmix
