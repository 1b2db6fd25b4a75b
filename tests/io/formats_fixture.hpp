// What the tests of the readers share.
#pragma once

#include <fmt/ranges.h>

#include <set>
#include <utility>

#include "jdmix/files.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"
#include "support/wording.hpp"

namespace jdmix::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using namespace std::string_literals;

/// Such as "ann-bob bob-cy +dee", with the isolated vertices last.
inline std::string outline(const Graph& graph) {
  std::set<std::string> edges;
  for (const Edge& edge : graph.edges()) {
    const std::set ends{graph.vertices().label(edge.u), graph.vertices().label(edge.v)};
    edges.insert(fmt::format("{}", fmt::join(ends, "-")));
  }
  std::string text = fmt::format("{}", fmt::join(edges, " "));
  for (Vertex vertex = 0; const u32 degree : graph.degrees()) {
    if (degree == 0) text.append(" +").append(graph.vertices().label(vertex));
    ++vertex;
  }
  return text;
}

class Formats : public WithScratch {
 protected:
  Formats() { word_messages_for(FrontEnd::kCommand); }
  ~Formats() override { word_messages_for(FrontEnd::kLibrary); }

  Input read(const std::string& text, const std::string& name = "graph.txt") {
    return read_input(write(name, text), options_);
  }
  /// The outline, or the message of a refusal.
  std::string graph(const std::string& text, const std::string& name = "graph.txt") {
    std::string found;
    const std::string error = error_of([&] { found = outline(read(text, name).graph().value_or(Graph())); });
    return error == "no error" ? found : error;
  }
  std::string refusal(const std::string& text, const std::string& name = "graph.txt") {
    return error_of([&] { read(text, name); });
  }

  /// Expects a refusal that names the `cause` and an `option`, and the `right` graph once that has `settled` it.
  void expect_question(const std::string& text, const std::string& cause, const std::string& option,
                       const ReadOptions& settled, const std::string& right,
                       const std::string& name = "graph.txt") {
    EXPECT_THAT(refusal(text, name), AllOf(HasSubstr(cause), HasSubstr(option))) << text;
    EXPECT_EQ(graph_with(settled, text, name), right) << text;
  }
  std::string graph_with(const ReadOptions& options, const std::string& text,
                         const std::string& name = "graph.txt") {
    const ReadOptions before = std::exchange(options_, options);
    std::string result = graph(text, name);
    options_ = before;
    return result;
  }

  ReadOptions options_;
};

}  // namespace jdmix::test
