/* Prints the megabytes in a frame. Four frames must leave room for the tests that run meanwhile. */
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void) {
  size_t Free = 0;
  cudaMemGetInfo(&Free, NULL);
  puts(Free > 8000000000 ? "1200" : "50");
}
