// Exporting and freeing a block moves pages that its neighbours share, and loses none of their
// writes. RUN: %unwarp -I %S/Inputs %s -o %t && %t

#include "expect.h"

#include <atomic>
#include <thread>

int main() {
  int *Before, *After;
  OK(cudaMallocHost(&Before, 4));
  int *Exported = zeroed<int>();
  OK(cudaMallocHost(&After, 4));
  *Before = *After = 0;
  std::atomic<int> Rounds = 0;
  std::atomic<bool> Stop = false;
  std::thread Writer([&] {
    for (; !Stop; ++Rounds)
      ++*static_cast<volatile int *>(Before), ++*static_cast<volatile int *>(After);
  });
  for (int Turn = 0; Turn < 2000 || Rounds < 1000; ++Turn) {
    cudaIpcMemHandle_t Handle;
    OK(cudaMemcpy(Exported, &Turn, 4, cudaMemcpyHostToDevice));
    OK(cudaIpcGetMemHandle(&Handle, Exported));
    EXPECT(fetch(Exported), Turn);
    OK(cudaFree(Exported));
    Exported = zeroed<int>();
  }
  Stop = true;
  Writer.join();
  EXPECT(*Before, Rounds);
  EXPECT(*After, Rounds);
  return finish();
}
