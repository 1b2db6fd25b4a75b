#include "cli/launcher.hpp"

#include <fmt/format.h>

#ifdef JDMIX_MPI
#include <mpi.h>
#endif

#include <cstdlib>

#include "jdmix/error.hpp"

namespace jdmix::cli {
namespace {

/// The number of ranks, as Open MPI, MPICH's family and srun announce it. SLURM_NTASKS will not do: it is also set
/// for a batch script, which runs once.
long announced_ranks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    if (value != nullptr) return std::strtol(value, nullptr, 10);
  }
  return 1;
}

#ifdef JDMIX_MPI
std::vector<std::string> gather_all(const std::string& message) {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::vector<std::string> messages(static_cast<std::size_t>(ranks));
  for (int rank = 0; std::string& received : messages) {
    std::uint64_t size = message.size();
    MPI_Bcast(&size, 1, MPI_UINT64_T, rank, MPI_COMM_WORLD);
    received = message;
    received.resize(size);
    constexpr std::uint64_t kMostAtOnce = std::uint64_t{1} << 30;  // MPI counts in int.
    for (std::uint64_t sent = 0; sent < size; sent += kMostAtOnce) {
      MPI_Bcast(received.data() + sent, static_cast<int>(std::min(size - sent, kMostAtOnce)), MPI_CHAR, rank,
                MPI_COMM_WORLD);
    }
    ++rank;
  }
  return messages;
}
#endif

}  // namespace

void Launcher::join(Arguments& arguments) {
  const long ranks = announced_ranks();
  if (ranks <= 1) return;
  if (arguments.command != "sample" && arguments.command != "compare") {
    throw InputError(fmt::format("only sample and compare share their work among ranks; run {} as one process",
                                 arguments.command));
  }
#ifdef JDMIX_MPI
  int provided = 0;
  int rank = 0;
  int size = 0;
  int rank_on_node = 0;
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank_on_node);
  MPI_Comm_free(&node);
  if (size != ranks) {
    MPI_Finalize();
    throw InputError(fmt::format(
        "{} processes were started, but MPI joins only {}; use the launcher of the MPI that jdmix was built with",
        ranks, size));
  }
  cluster = {static_cast<std::uint32_t>(rank), static_cast<std::uint32_t>(size), gather_all};
  arguments.settings.execution.rank_on_node = static_cast<std::uint32_t>(rank_on_node);
  arguments.quiet = arguments.quiet || rank > 0;
#else
  throw InputError(fmt::format(
      "this build of jdmix has no MPI, so each of the {} ranks would repeat the whole job. Build it with "
      "MPI, or run single processes with --first and merge their folders",
      ranks));
#endif
}

void Launcher::leave([[maybe_unused]] int status) const {
  if (cluster.size == 1) return;
#ifdef JDMIX_MPI
  status > 1 ? MPI_Abort(MPI_COMM_WORLD, status) : MPI_Finalize();
#endif
}

}  // namespace jdmix::cli
