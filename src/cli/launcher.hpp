#pragma once

#include "cli/arguments.hpp"

namespace jdmix::cli {

/// This process as one of those that mpirun or srun started, or as the only one.
class Launcher {
 public:
  /// Starts MPI if there are several ranks, and binds this one to a GPU of its node. Throws if this build or this
  /// command cannot share the work, since each rank would then do all of it.
  void join(Arguments& arguments);

  /// Ends MPI. A status above 1 ends the other ranks too.
  void leave(int status) const;

  Cluster cluster;
};

}  // namespace jdmix::cli
