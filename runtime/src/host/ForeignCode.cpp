// Stops a program whose link has bound the calls of code that nvcc built to this runtime.

#include <cstdio>
#include <cstdlib>

// nvcc's code begins with __cudaRegisterFatBinary, which has a thunk like the calls that we have.
// NVIDIA's static runtime overrides all those thunks, but a shared one that comes later does not.
extern "C" [[noreturn]] void unwarp___cudaRegisterFatBinary() {
  std::fputs("unwarp: code that nvcc built was linked to unwarp's runtime; name NVIDIA's libraries "
             "before unwarp's, or link NVIDIA's runtime statically\n",
             stderr);
  std::abort();
}
