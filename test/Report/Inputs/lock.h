// Verrou à attente active, in Latin-1.
__device__ inline void acquire(int *lock) {
	while (atomicCAS(lock, 0, 1) != 0) {
	}
}

static __global__ void release(int *lock) { *lock = 0; }
