#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jdmix/jdm.hpp"
#include "jdmix/observer.hpp"
#include "jdmix/options.hpp"

namespace jdmix {

inline constexpr std::uint32_t kMaxExactStates = 300'000;
inline constexpr std::uint32_t kMaxConductanceStates = 24;

/// The transition matrix of Definition 2 or of `swap`, on every realization of a small JDM.
class ExactChain {
 public:
  struct Transition {
    std::uint32_t to = 0;
    double probability = 0;
    bool between_blocks = false;
  };

  /// Throws `InputError`, which names the limit, if the space is too large.
  ExactChain(const Input& input, Space space, Method method = Method::kPaper, const Observer& observer = {});
  /// For any null model. The method is `paper` by default where that is defined, and else `swap`.
  ExactChain(const Input& input, const Options& options, const Observer& observer = {});

  [[nodiscard]] std::uint32_t size() const;
  /// State 0 is where a sampler's chain starts, unless that had to be connected first.
  [[nodiscard]] Graph realization(std::uint32_t state) const;
  /// The steps that leave a state. It stays with the rest of the probability.
  [[nodiscard]] std::vector<Transition> transitions(std::uint32_t state) const;
  /// Row 0 of the matrix to the power `steps`.
  [[nodiscard]] std::vector<double> law_after(Steps steps) const;
  /// 1 / (1 - λ2); none if there is only one state, or if swaps do not join all states.
  [[nodiscard]] std::optional<double> relaxation_time() const;

  struct Enumeration;

 private:
  std::shared_ptr<const Enumeration> space_;
};

struct ExactAnalysis {
  struct Distance {
    Steps steps = 0;
    double total_variation = 0;
  };
  /// Theorem 8: lower <= λ2 <= upper.
  struct Cheeger {
    double conductance = 0;
    double lower = 0;
    double upper = 0;
  };
  /// Theorem 10. A component chain with one state has no relaxation time, and counts as 1 in the bound.
  struct Components {
    std::uint64_t auxiliary_states = 0;
    std::uint64_t block_states = 0;
    std::optional<double> auxiliary_relaxation_time;  ///< Of M′, the swap chain on the auxiliary graphs.
    std::optional<double> block_relaxation_time;      ///< Of M_x, the chain with the auxiliary graphs fixed.
    double bound = 0;
  };

  Space space = Space::kAll;
  Method method = Method::kPaper;
  std::string realizations;  ///< In decimal, since it can have thousands of digits.
  std::optional<double> relaxation_time;
  std::string reason;  ///< Why there is no relaxation time.
  std::vector<Distance> distances;
  std::optional<Cheeger> cheeger;
  std::optional<Components> components;
  GraphKind kind = GraphKind::kUndirected;
  Model model = Model::kJdm;
  bool connected = false;
};

/// Follows the distance from uniform up to `steps`, by default until it is below 1e-6. A balanced space that is
/// too large for its matrix is still counted, if each of its factors can be.
[[nodiscard]] ExactAnalysis analyse_exactly(const Input& input, Space space, Method method = Method::kPaper,
                                            std::optional<Steps> steps = std::nullopt,
                                            const Observer& observer = {});

/// The same for any null model, up to `options.steps`.
[[nodiscard]] ExactAnalysis analyse_exactly(const Input& input, const Options& options,
                                            const Observer& observer = {});

/// The number of balanced realizations, in decimal: the product of the counts of all auxiliary and factor graphs.
[[nodiscard]] std::string count_balanced(const Jdm& jdm);

}  // namespace jdmix
