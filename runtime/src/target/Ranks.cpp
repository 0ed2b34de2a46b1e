#include "target/Ranks.h"

#include <algorithm>
#include <cstdlib>
#include <omp.h>
#include <unistd.h>

namespace unwarp {
namespace {

// 0 if there is no limit.
unsigned coresPerRank() {
  if (std::getenv("OMP_NUM_THREADS"))
    return 0;
  // Open MPI's name, then MPICH's.
  for (const char *Variable : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"})
    if (const char *Value = std::getenv(Variable))
      if (long Ranks = std::strtol(Value, nullptr, 10); Ranks > 1)
        return std::max(1L, sysconf(_SC_NPROCESSORS_ONLN) / Ranks);
  return 0;
}

} // namespace

unsigned limitToRankShare(unsigned Threads) {
  static const unsigned Share = coresPerRank();
  if (Share == 0)
    return Threads;
  static const unsigned Default = omp_get_num_procs();
  return Threads == Default ? std::min(Threads, Share) : Threads;
}

} // namespace unwarp
