#include "analysis/exact/symmetric_chain.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/SparseCore>
#include <bit>
#include <boost/math/distributions/binomial.hpp>

#include "moves/random.hpp"
#include "support/fail.hpp"

namespace jdmix {
namespace {

using Vector = Eigen::VectorXd;

/// I - P. Definition 2 nearly always stays, so P itself would lose most digits of the gap.
class Laplacian {
 public:
  explicit Laplacian(const SymmetricChain& chain)
      : moves_(chain.size(), chain.size(), std::ssize(chain.targets), chain.row_begin.data(), chain.targets.data(),
               chain.probabilities.data()),
        leaving_(moves_ * Vector::Ones(chain.size())) {}

  Vector operator()(const Vector& vector) const { return leaving_.cwiseProduct(vector) - moves_ * vector; }
  [[nodiscard]] double most_leaving() const { return leaving_.maxCoeff(); }

 private:
  Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> moves_;
  Vector leaving_;
};

double least_eigenvalue(const std::vector<double>& diagonal, const std::vector<double>& beside) {
  const auto size = std::ssize(diagonal);
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(Vector::Map(diagonal.data(), size), Vector::Map(beside.data(), size - 1),
                                Eigen::EigenvaluesOnly);
  return solver.eigenvalues()[0];
}

}  // namespace

// Lanczos iteration on the vectors that sum to zero. The extreme eigenvalue needs no reorthogonalisation.
std::optional<double> relaxation_time(const SymmetricChain& chain, Monitor& monitor) {
  if (chain.size() < 2) return std::nullopt;
  constexpr usize kStepsBetweenChecks = 10;
  const Laplacian laplacian(chain);
  const double scale = laplacian.most_leaving();
  Generator generator(RandomBlock{{0x9E3779B9, 0x243F6A88, 0xB7E15162, 1}});
  Vector current(chain.size());
  for (double& entry : current) entry = generator.next();
  current = (current.array() - current.mean()).matrix().normalized();
  Vector previous = Vector::Zero(chain.size());
  std::vector<double> diagonal;
  std::vector<double> beside;
  for (double last_gap = 0;;) {
    Vector next = laplacian(current) / scale - (beside.empty() ? 0 : beside.back()) * previous;
    diagonal.push_back(next.dot(current));
    next -= diagonal.back() * current;
    next.array() -= next.mean();
    beside.push_back(next.norm());
    const bool is_exhausted = beside.back() < 1e-9;
    if (is_exhausted || diagonal.size() % kStepsBetweenChecks == 0) {
      const double gap = least_eigenvalue(diagonal, beside);
      if (is_exhausted || std::abs(gap - std::exchange(last_gap, gap)) < 1e-12 * gap) return 1 / (gap * scale);
      monitor.report({"eigenvalues", 0, 1});
    }
    previous = std::exchange(current, next / beside.back());
  }
}

// P = (1 - p) I + p K, so T steps are Binomial(T, p) steps of K, which skips nearly all the idle ones.
std::vector<std::vector<double>> deviations_after(const SymmetricChain& chain, std::span<const Steps> steps,
                                                  Monitor& monitor) {
  std::vector<std::vector<double>> deviations(steps.size(), std::vector<double>(chain.size()));
  if (chain.size() < 2) return deviations;
  const Laplacian laplacian(chain);
  const double active = std::min(1.0, 1.25 * laplacian.most_leaving());  // Keeps K aperiodic.
  Vector deviation = Vector::Constant(chain.size(), -1.0 / chain.size());
  deviation[0] += 1;
  constexpr double kNothing = 1e-14;
  bool is_needed = true;
  for (u64 moves = 0; is_needed && deviation.lpNorm<1>() > kNothing; ++moves) {
    is_needed = false;
    for (usize index = 0; index < steps.size(); ++index) {
      const auto trials = static_cast<double>(steps[index]);
      const double excess = static_cast<double>(moves) - trials * active;
      const double reach = 10 * std::sqrt(trials * active) + 30;
      if (moves > steps[index] || excess > reach) continue;
      is_needed = true;
      if (excess < -reach) continue;
      const double weight = pdf(boost::math::binomial(trials, active), static_cast<double>(moves));
      Vector::Map(deviations[index].data(), chain.size()) += weight * deviation;
    }
    deviation -= laplacian(deviation) / active;
    deviation.array() -= deviation.mean();
    monitor.report({"distances", 0, 1});
  }
  return deviations;
}

double conductance(const SymmetricChain& chain) {
  const u32 size = chain.size();
  double least = 1;
  double flow = 0;
  // A Gray code moves one state across the cut at a time. The last state stays outside, by symmetry.
  for (u32 code = 1, inside = 0; code < u32{1} << (size - 1); ++code) {
    const auto state = static_cast<u32>(std::countr_zero(code));
    inside ^= u32{1} << state;
    for (int entry = chain.row_begin[state]; entry < chain.row_begin[state + 1]; ++entry) {
      const bool is_cut = ((inside >> state ^ inside >> chain.targets[entry]) & 1) != 0;
      flow += is_cut ? chain.probabilities[entry] : -chain.probabilities[entry];
    }
    const auto count = static_cast<u32>(std::popcount(inside));
    least = std::min(least, flow / std::min(count, size - count));
  }
  return least;
}

}  // namespace jdmix
