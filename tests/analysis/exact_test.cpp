#include "jdmix/exact.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/SparseCore>
#include <algorithm>
#include <set>

#include "jdmix/decomposition.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"

namespace jdmix::test {
namespace {

using testing::HasSubstr;

Eigen::MatrixXd dense_matrix(const ExactChain& chain) {
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Identity(chain.size(), chain.size());
  for (u32 state = 0; state < chain.size(); ++state) {
    for (const auto& move : chain.transitions(state)) {
      matrix(state, move.to) += move.probability;
      matrix(state, state) -= move.probability;
    }
  }
  return matrix;
}

double gap_of(const Eigen::MatrixXd& matrix) {
  return 1 - Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(matrix, Eigen::EigenvaluesOnly)
                 .eigenvalues()[matrix.rows() - 2];
}

TEST(Exact, GivesTheKnownCountsAndRelaxationTimes) {
  for (const SmallCase& known : small_cases()) {
    const ExactAnalysis balanced = analyse_exactly(Input(known.jdm), Space::kBalanced);
    const ExactAnalysis all = analyse_exactly(Input(known.jdm), Space::kAll);
    EXPECT_EQ(balanced.realizations, std::to_string(known.balanced));
    EXPECT_EQ(all.realizations, std::to_string(known.all));
    EXPECT_NEAR(balanced.relaxation_time.value_or(0), known.relaxation_balanced, 1e-6) << known.name;
    EXPECT_NEAR(all.relaxation_time.value_or(0), known.relaxation_all, 1e-6) << known.name;
  }
}

TEST(Exact, FindsWhatBruteForceFindsAndTheProductCountsIt) {
  for (const Jdm& jdm : small_jdms(200, 8, 71)) {
    for (const Space space : {Space::kBalanced, Space::kAll}) {
      const std::vector<Edges> expected = all_realizations(balanced_realization(jdm), space);
      const ExactChain chain{Input(jdm), space};
      std::set<Edges> found;
      for (u32 state = 0; state < chain.size(); ++state) found.insert(chain.realization(state).edges());
      ASSERT_EQ(found, std::set(expected.begin(), expected.end()));
      if (space == Space::kBalanced) {
        ASSERT_EQ(count_balanced(jdm), std::to_string(expected.size()));
      }
    }
  }
}

TEST(Exact, AgreesWithDenseLinearAlgebra) {
  for (const Jdm& jdm : small_jdms(60, 7, 72)) {
    for (const Method method : {Method::kPaper, Method::kSwap}) {
      const ExactChain chain(Input(jdm), Space::kAll, method);
      if (chain.size() > 100) continue;
      const Eigen::MatrixXd matrix = dense_matrix(chain);
      ASSERT_TRUE(matrix.isApprox(matrix.transpose()));
      EXPECT_NEAR(chain.relaxation_time().value_or(0) * gap_of(matrix), 1, 1e-8);
      Eigen::VectorXd law = Eigen::VectorXd::Unit(chain.size(), 0);
      for (Steps step = 0; const auto& point : analyse_exactly(Input(jdm), Space::kAll, method, 137).distances) {
        for (; step < point.steps; ++step) law = matrix * law;
        EXPECT_NEAR(point.total_variation, (law.array() - 1.0 / chain.size()).abs().sum() / 2, 1e-10);
      }
    }
  }
}

TEST(Theorem8, CheegersBoundsHold) {
  // The three squares are joined pairwise by swaps of probability 4 / 48.
  EXPECT_NEAR(analyse_exactly(Input(jdm_of({{2, 2, 4}})), Space::kAll)
                  .cheeger.value_or(ExactAnalysis::Cheeger{})
                  .conductance,
              1.0 / 6, 1e-12);
  u32 checked = 0;
  for (const Jdm& jdm : small_jdms(150, 7, 73)) {
    if (ExactChain(Input(jdm), Space::kBalanced).size() > 18) continue;
    const ExactAnalysis analysis = analyse_exactly(Input(jdm), Space::kBalanced);
    const auto cheeger = analysis.cheeger.value_or(ExactAnalysis::Cheeger{});
    const double second = 1 - 1 / analysis.relaxation_time.value_or(1);
    EXPECT_LE(cheeger.lower, second + 1e-12);
    EXPECT_GE(cheeger.upper, second);
    ++checked;
  }
  EXPECT_GT(checked, 80);
}

TEST(Theorem10, BoundsTheRelaxationTimeByThoseOfTheComponents) {
  u32 with_both = 0;
  for (const Jdm& jdm : small_jdms(200, 8, 74)) {
    const ExactAnalysis analysis = analyse_exactly(Input(jdm), Space::kBalanced);
    const auto parts = analysis.components.value_or(ExactAnalysis::Components{});
    EXPECT_EQ(std::to_string(parts.auxiliary_states * parts.block_states), analysis.realizations);
    EXPECT_LE(analysis.relaxation_time, parts.bound);
    with_both += parts.auxiliary_states > 1 && parts.block_states > 1 ? 1 : 0;
  }
  EXPECT_GT(with_both, 50);
}

// M_x is a product with one coordinate for each block. If a step picks one of K coordinates and then moves it with
// K times its probabilities, the theorem gives the second eigenvalue (K - 1 + the largest of theirs) / K.
TEST(Theorem11, GivesTheSecondEigenvalueOfTheBlockChain) {
  u32 with_several = 0;
  for (const Jdm& jdm : small_jdms(300, 8, 75)) {
    const ExactChain chain(Input(jdm), Space::kBalanced);
    const auto factors_of = [&](u32 state) {
      return decompose(Graph(jdm.vertex_count(), chain.realization(state).edges(), Input(jdm).vertices())).factors;
    };
    std::vector<double> gaps;
    for (usize block = 0; block < jdm.blocks().size(); ++block) {
      std::vector<u32> states{0};
      std::vector<Eigen::Triplet<double>> moves;
      for (u32 from = 0; from < states.size() && states.size() < 200; ++from) {
        const Edges own = factors_of(states[from])[block].graph.edges();
        for (const auto& move : chain.transitions(states[from])) {
          if (move.between_blocks || factors_of(move.to)[block].graph.edges() == own) continue;
          if (std::ranges::count(states, move.to) == 0) states.push_back(move.to);
          moves.emplace_back(from, std::ranges::find(states, move.to) - states.begin(), move.probability);
        }
      }
      if (states.size() >= 200) gaps.push_back(-1);
      if (states.size() == 1 || states.size() >= 200) continue;
      Eigen::MatrixXd matrix = Eigen::MatrixXd::Identity(std::ssize(states), std::ssize(states));
      for (const auto& move : moves) {
        matrix(move.row(), move.col()) += move.value();
        matrix(move.row(), move.row()) -= move.value();
      }
      gaps.push_back(gap_of(matrix));
    }
    if (gaps.empty() || std::ranges::min(gaps) < 0) continue;
    const auto coordinates = static_cast<double>(gaps.size());
    const double predicted = (coordinates - 1 + (1 - coordinates * std::ranges::min(gaps))) / coordinates;
    const auto parts =
        analyse_exactly(Input(jdm), Space::kBalanced).components.value_or(ExactAnalysis::Components{});
    EXPECT_NEAR(1 - 1 / parts.block_relaxation_time.value_or(1), predicted, 1e-10);
    with_several += gaps.size() > 1 ? 1 : 0;
  }
  EXPECT_GT(with_several, 30);
}

// The walk on the perfect matchings of 2k vertices has the gap (2k - 1) / (k (k - 1)) when every step switches two
// edges.
TEST(Exact, ReachesMoreThan100000States) {
  const ExactChain chain(Input(jdm_of({{1, 1, 7}})), Space::kAll);
  EXPECT_EQ(chain.size(), 135'135);
  const double moving = 7 * 6 * 4 / (2.0 * 14 * 13 * 12 * 11);
  EXPECT_NEAR(chain.relaxation_time().value_or(0), 42 / (13 * moving), 1e-6);
}

TEST(Exact, CountsLargeBalancedSpacesAndRefusesTheRest) {
  EXPECT_EQ(count_balanced(jdm_of({{3, 3, 21}})), "19506631814670");  // Labelled cubic graphs on 14 vertices.
  const ExactAnalysis matchings = analyse_exactly(Input(jdm_of({{1, 1, 100}})), Space::kBalanced);
  EXPECT_THAT(matchings.realizations, testing::AllOf(testing::SizeIs(187), testing::StartsWith("666630867")));
  EXPECT_THAT(matchings.reason, HasSubstr("too large"));
  EXPECT_THAT(error_of([] { std::ignore = analyse_exactly(Input(karate()), Space::kAll); }),
              HasSubstr("limit of 300000 realizations"));
  EXPECT_THAT(
      error_of([] { std::ignore = analyse_exactly(Input(jdm_of({{20, 20, 100'000'000}})), Space::kBalanced); }),
      HasSubstr("counting its factors"));
}

}  // namespace
}  // namespace jdmix::test
