// The balanced space as a product: the auxiliary matrices of each class, times the graphs of each block.
#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <map>
#include <numeric>

#include "jdmix/exact.hpp"
#include "model/partition.hpp"
#include "support/fail.hpp"
#include "support/types.hpp"

namespace jdmix {
namespace {

using Count =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
/// Entry d is the number of vertices that still lack d edges. Vertices that lack the same are interchangeable.
using Needs = std::vector<u32>;
using Ways = std::map<Needs, Count>;

class Counter {
 public:
  /// Graphs between the vertices of `needs` and others with the given degrees.
  Count bipartite(const Needs& needs, const std::vector<u32>& degrees) {
    Ways ways{{needs, 1}};
    for (const u32 degree : degrees) {
      Ways next;
      for (const auto& [state, count] : ways) choose(state, degree, count, next);
      ways = std::move(next);
    }
    Count total = 0;
    for (const auto& [state, count] : ways) total += count;
    return total;
  }

  /// Graphs among the vertices of `needs`: the neediest vertex chooses its neighbours and leaves.
  Count simple(const Needs& needs) {
    Count total = 0;
    for (Ways ways{{needs, 1}}; !ways.empty();) {
      Ways next;
      for (const auto& [state, count] : ways) {
        auto degree = static_cast<u32>(state.size() - 1);
        while (degree > 0 && state[degree] == 0) --degree;
        if (degree == 0) {
          total += count;
          continue;
        }
        Needs rest = state;
        --rest[degree];
        choose(rest, degree, count, next);
      }
      ways = std::move(next);
    }
    return total;
  }

  Count multiply(const Count& a, const Count& b) {
    spend(u64{1} * a.backend().size() * b.backend().size());
    return a * b;
  }

  void spend(u64 operations) {
    constexpr u64 kMostOperations = 300'000'000;
    constexpr u64 kOverhead = 40;
    if ((operations_ += operations + kOverhead) > kMostOperations) {
      fail("counting its factors is past the limit of {} operations", kMostOperations);
    }
  }

 private:
  Count binomial(u32 n, u32 k) {
    Count value = 1;
    for (u32 step = 1; step <= std::min(k, n - k); ++step) {
      spend(4 * u64{value.backend().size()});
      value = value * (n - step + 1) / step;
    }
    return value;
  }

  /// Adds to `next` every way to give one more edge to each of `wanted` vertices of `state`.
  void choose(const Needs& state, u32 wanted, const Count& count, Ways& next) {
    struct Partial {
      Needs needs;
      u32 level;
      u32 wanted;
      Count count;
    };
    std::vector<Partial> open{{state, 1, wanted, count}};
    while (!open.empty()) {
      Partial partial = std::move(open.back());
      open.pop_back();
      spend(4 * state.size() + 100);
      if (partial.wanted == 0) {
        partial.needs[0] = 0;
        next[partial.needs] += partial.count;
        continue;
      }
      u32 level = partial.level;
      while (level < state.size() && state[level] == 0) ++level;
      if (level == state.size()) continue;
      const u32 later = std::accumulate(state.begin() + level + 1, state.end(), u32{0});
      for (u32 taken = partial.wanted - std::min(partial.wanted, later);
           taken <= std::min(partial.wanted, state[level]); ++taken) {
        spend(4 * state.size());
        Partial& longer = open.emplace_back(Partial{partial.needs, level + 1, partial.wanted - taken,
                                                    multiply(partial.count, binomial(state[level], taken))});
        longer.needs[level] -= taken;
        longer.needs[level - 1] += taken;
      }
    }
  }

  u64 operations_ = 0;
};

Needs almost_equal_needs(u32 size, u32 stubs) {
  Needs needs(ceil_div(stubs, size) + 1);
  needs[stubs / size] = size - stubs % size;
  needs.back() += stubs % size;
  return needs;
}

Count count_block(Counter& counter, const Jdm& jdm, Block block) {
  // A block and its complement have the same count, and the sparser is the quicker.
  block.edges = static_cast<u32>(std::min<u64>(block.edges, jdm.pairs(block) - block.edges));
  const u32 few = std::min(jdm.classes()[block.a].size, jdm.classes()[block.b].size);
  const u32 many = std::max(jdm.classes()[block.a].size, jdm.classes()[block.b].size);
  if (block.edges == 0 || few == 1) return 1;
  if (block.diagonal()) return counter.simple(almost_equal_needs(many, block.stubs()));
  counter.spend(u64{100} * std::min(few, block.edges));
  std::vector<u32> degrees(std::min(few, block.edges), block.edges / few);
  std::for_each_n(degrees.begin(), block.edges % few, [](u32& degree) { ++degree; });
  return counter.bipartite(almost_equal_needs(many, block.edges), degrees);
}

}  // namespace

std::string count_balanced(const Jdm& jdm) {
  require_undirected(jdm);
  Counter counter;
  Count product = 1;
  std::vector<std::vector<u32>> column_sums(jdm.classes().size());
  for (const Block& block : jdm.blocks()) {
    product = counter.multiply(product, count_block(counter, jdm, block));
    column_sums[block.a].push_back(block.stubs() % jdm.classes()[block.a].size);
    if (!block.diagonal()) column_sums[block.b].push_back(block.stubs() % jdm.classes()[block.b].size);
  }
  for (usize index = 0; index < column_sums.size(); ++index) {
    const u32 ones = std::accumulate(column_sums[index].begin(), column_sums[index].end(), u32{0});
    product = counter.multiply(
        product, counter.bipartite(almost_equal_needs(jdm.classes()[index].size, ones), column_sums[index]));
  }
  return product.str();
}

}  // namespace jdmix
