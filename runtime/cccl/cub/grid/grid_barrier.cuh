// A barrier across a grid that was not launched cooperatively, and is small enough to be resident.
// CUDA 13 removed it.
#pragma once

#include <cub/util_debug.cuh>
#include <utility>

CUB_NAMESPACE_BEGIN

class GridBarrier {
public:
  __device__ void Sync() const {
    __syncthreads();
    if (unwarp::primitive::threadRank() == 0) {
      const unsigned Round = atomicAdd(&State->Round, 0);
      if (atomicInc(&State->Arrived, gridDim.x - 1) == gridDim.x - 1)
        atomicAdd(&State->Round, 1);
      while (atomicAdd(&State->Round, 0) == Round)
        unwarp::primitive::pause(0);
    }
    __syncthreads();
  }

protected:
  struct Counters {
    unsigned Arrived, Round;
  };
  Counters *State = nullptr;
};

// Owns the memory. Kernels take the base class.
class GridBarrierLifetime : public GridBarrier {
public:
  ~GridBarrierLifetime() { HostReset(); }

  cudaError_t Setup(int /*Blocks*/) {
    if (State)
      return cudaSuccess;
    const cudaError_t Error = cudaMalloc(&State, sizeof *State);
    return CubDebug(Error != cudaSuccess ? Error : cudaMemset(State, 0, sizeof *State));
  }
  cudaError_t HostReset() { return CubDebug(cudaFree(std::exchange(State, nullptr))); }
};

CUB_NAMESPACE_END
