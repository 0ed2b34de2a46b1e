// Sharing a machine with the other ranks of an MPI job.
#pragma once

namespace unwarp {

// OpenMP's default is every core that the process may use, which ranks that are unbound, or bound
// to one socket, would all claim. This lowers that default to one rank's share of the machine, and
// leaves a count that the user chose as it is.
unsigned limitToRankShare(unsigned Threads);

} // namespace unwarp
