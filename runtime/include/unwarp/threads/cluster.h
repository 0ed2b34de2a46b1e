// Clusters of blocks. A launch that asks for larger ones fails, so each block is its own.
#ifndef UNWARP_THREADS_CLUSTER_H
#define UNWARP_THREADS_CLUSTER_H

#include <device_launch_parameters.h>
#include <unwarp/threads/block.h>

UNWARP_OVERRIDABLE unsigned __clusterDimIsSpecified() { return 0; }
UNWARP_OVERRIDABLE dim3 __clusterDim() { return dim3(1, 1, 1); }
UNWARP_OVERRIDABLE dim3 __clusterRelativeBlockIdx() { return dim3(0, 0, 0); }
UNWARP_OVERRIDABLE unsigned __clusterRelativeBlockRank() { return 0; }
UNWARP_OVERRIDABLE unsigned __clusterSizeInBlocks() { return 1; }
UNWARP_OVERRIDABLE dim3 __clusterIdx() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
UNWARP_OVERRIDABLE dim3 __clusterGridDimInClusters() {
  return dim3(gridDim.x, gridDim.y, gridDim.z);
}

UNWARP_OVERRIDABLE unsigned __isCtaShared(const void *P) { return __isShared(P); }
UNWARP_OVERRIDABLE unsigned __isClusterShared(const void *P) { return __isShared(P); }
UNWARP_OVERRIDABLE unsigned __cluster_query_shared_rank(const void *) { return 0; }
UNWARP_OVERRIDABLE void *__cluster_map_shared_rank(const void *P, unsigned /*Rank*/) {
  return const_cast<void *>(P);
}

// Arriving does nothing and waiting is a whole barrier, which orders no less.
UNWARP_OVERRIDABLE void __cluster_barrier_arrive() {}
UNWARP_OVERRIDABLE void __cluster_barrier_arrive_relaxed() {}
UNWARP_OVERRIDABLE void __cluster_barrier_wait() { __syncthreads(); }
UNWARP_OVERRIDABLE void __threadfence_cluster() { __threadfence_block(); }

#endif
