// The chains have the right law at every time, and not only in the end.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "chain/paper_clock.hpp"
#include "jdmix/exact.hpp"
#include "support/reference.hpp"

namespace jdmix::test {
namespace {

constexpr u64 kReplicas = 20'000;

Tally tally_for(const ExactChain& chain) {
  std::vector<Edges> states;
  for (u32 state = 0; state < chain.size(); ++state) states.push_back(chain.realization(state).edges());
  return Tally(states);
}

std::vector<Steps> short_middle_and_long(const ExactChain& chain) {
  const double relaxation = chain.relaxation_time().value_or(1);
  return {1, 1 + static_cast<Steps>(relaxation / 4), 2 + static_cast<Steps>(relaxation),
          3 + static_cast<Steps>(6 * relaxation)};
}

/// Definition 2, word for word.
Edges run_definition_2(const Graph& start, Space space, Steps steps, std::mt19937_64& random) {
  const std::vector<u32> degrees = start.degrees();
  std::vector<Vertex> v(start.vertex_count());
  std::iota(v.begin(), v.end(), 0);
  Edges edges = start.edges();
  const auto edge = [](Vertex a, Vertex b) { return Edge{std::min(a, b), std::max(a, b)}; };
  const auto has = [&](Vertex a, Vertex b) { return std::ranges::count(edges, edge(a, b)) > 0; };
  for (Steps step = 0; step < steps; ++step) {
    if (random() % 2 == 0) continue;
    for (usize chosen = 0; chosen < 4; ++chosen) std::swap(v[chosen], v[chosen + random() % (v.size() - chosen)]);
    if (degrees[v[0]] != degrees[v[1]] || !has(v[0], v[2]) || !has(v[1], v[3]) || has(v[0], v[3]) ||
        has(v[1], v[2]))
      continue;
    Edges swapped = edges;
    std::ranges::replace(swapped, edge(v[0], v[2]), edge(v[0], v[3]));
    std::ranges::replace(swapped, edge(v[1], v[3]), edge(v[1], v[2]));
    if (space == Space::kAll || is_balanced_like(start, swapped)) edges = swapped;
  }
  return edges;
}

// The square is the case in which Definition 2 is idle least.
const std::vector<Jdm>& cases() {
  static const std::vector<Jdm> kCases{jdm_of({{2, 2, 4}}), small_cases()[1].jdm, small_cases()[6].jdm};
  return kCases;
}

TEST(LawOnTheWay, IsTheRowOfTheExactMatrix) {
  for (const Jdm& jdm : cases()) {
    for (const Way way : kAllWays) {
      if (way.method != Method::kPaper && way.method != Method::kSwap) continue;
      const ExactChain chain(Input(jdm), way.space, way.method);
      for (const Steps steps : short_middle_and_long(chain)) {
        Options options = options_for(way.space, way.method, 21);
        options.steps = steps;
        Tally tally = tally_for(chain);
        tally.add_samples(Sampler(Input(jdm), options), kReplicas);
        EXPECT_GT(tally.p_against(chain.law_after(steps)), kLeastP)
            << describe(way) << ", " << to_string(steps) << " steps";
      }
    }
  }
}

TEST(LawOnTheWay, IsThatOfALiteralDefinition2) {
  std::mt19937_64 random(22);
  for (const Jdm& jdm : {cases()[0], cases()[1]}) {
    for (const Space space : {Space::kBalanced, Space::kAll}) {
      const ExactChain chain(Input(jdm), space);
      const Graph start = chain.realization(0);
      for (const Steps steps : short_middle_and_long(chain)) {
        Tally tally = tally_for(chain);
        for (u64 replica = 0; replica < kReplicas / 5; ++replica)
          tally.add(run_definition_2(start, space, steps, random));
        EXPECT_GT(tally.p_against(chain.law_after(steps)), kLeastP) << to_string(steps) << " steps";
        if (steps < 40 && chain.size() > 3) {
          EXPECT_LT(tally.p_against(chain.law_after(8 * steps)), kLeastP)
              << "the test must be able to tell times apart";
        }
      }
    }
  }
}

TEST(PaperClock, CountsABinomialNumberOfProposalsBeyond64BitsOfSteps) {
  const PaperClock clock(1000, 10'000'000);
  for (const double mean : {0.5, 20.0, 300.0}) {
    const auto steps = static_cast<Steps>(mean / clock.proposals_per_step());
    ASSERT_TRUE(steps > ~u64{0});
    std::vector<double> counts(1000);
    for (u64 replica = 0; replica < kReplicas; ++replica) {
      PaperClock::Cursor cursor;
      ++counts[clock.proposals_by(steps, 23, replica, cursor)];
    }
    std::vector<double> poisson{std::exp(-mean)};
    while (poisson.size() < counts.size())
      poisson.push_back(poisson.back() * mean / static_cast<double>(poisson.size()));
    EXPECT_GT(chi_square_p(counts, poisson), kLeastP) << mean;
  }
}

}  // namespace
}  // namespace jdmix::test
