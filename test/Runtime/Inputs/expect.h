/* Checks for the runtime's tests. A test prints each one that fails, and ends with `finish`. */
#include <stdio.h>

static int Failures;

static void expectEqual(long long Actual, long long Expected, const char *Text, int Line) {
  if (Actual != Expected) {
    printf("line %d: %s is %lld, not %lld\n", Line, Text, Actual, Expected);
    ++Failures;
  }
}

#define EXPECT(actual, expected)                                                                   \
  expectEqual((long long)(actual), (long long)(expected), #actual, __LINE__)
#define OK(call) EXPECT(call, 0)

static int finish(void) { return Failures != 0; }

#ifdef __CUDACC__
template <class T> T fetch(const T *Device) {
  T Value = {};
  cudaMemcpy(&Value, Device, sizeof Value, cudaMemcpyDeviceToHost);
  return Value;
}

template <class T> T *zeroed(size_t Count = 1) {
  T *Device = nullptr;
  cudaMalloc(&Device, Count * sizeof(T));
  cudaMemset(Device, 0, Count * sizeof(T));
  cudaDeviceSynchronize();
  return Device;
}

static __global__ void append(int *Digits, int Digit) { *Digits = *Digits * 10 + Digit; }

// Holds up a stream until it is opened, or for ten seconds if the test has gone wrong.
struct Gate {
  volatile bool Open = false;

  void hold(cudaStream_t Stream) {
    Open = false;
    auto Wait = [](void *Self) {
      for (int I = 0; I < 100000 && !static_cast<Gate *>(Self)->Open; ++I) {
        timespec Pause = {0, 100000};
        nanosleep(&Pause, nullptr);
      }
    };
    cudaLaunchHostFunc(Stream, Wait, this);
  }
};
#endif
