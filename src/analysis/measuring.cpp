#include "analysis/measuring.hpp"

#include "cpu/outlet.hpp"

namespace jdmix {

std::vector<double> measure_graph(const Job& job, std::span<const LocalEdge> local_edges) {
  std::vector<u32> owners(job.stubs().stub_count());
  job.stubs().pack(job.stubs().owners_of(local_edges), owners.data());
  Outlet outlet(job, owners.data(), 0);
  outlet.measure(1);
  std::vector<u64> tallies(job.statistics->tally_count());
  outlet.write(0, 1, {.tallies = tallies.data()});
  std::vector<double> values(job.statistics->columns().size());
  job.statistics->evaluate(tallies.data(), 1, values.data());
  return values;
}

}  // namespace jdmix
