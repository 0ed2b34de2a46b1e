// The instruction set of kernels. Host code keeps the compiler's default, and with it its ABI and
// its floating-point results.
#ifndef UNWARP_TARGET_H
#define UNWARP_TARGET_H

#include <stdint.h>

// The driver passes a bare list, such as -DUNWARP_FEATURES=avx2,fma, which survives any shell.
#if defined(UNWARP_FEATURES) && !defined(__UNWARP_PARSE__)

#define UNWARP_QUOTE_WORDS(...) #__VA_ARGS__
#define UNWARP_QUOTE_LIST(...) UNWARP_QUOTE_WORDS(__VA_ARGS__)
#define UNWARP_KERNEL_TARGET __attribute__((target(UNWARP_QUOTE_LIST(UNWARP_FEATURES))))

#else
#define UNWARP_KERNEL_TARGET
#endif

// g++ 12 takes an address that it has rewritten as an offset from zero for an access through a null
// pointer. It then concludes that the function has no effects, and drops the calls.
#ifdef __clang__
#define UNWARP_OUT_OF_LINE __attribute__((noinline))
#else
#define UNWARP_OUT_OF_LINE __attribute__((noipa))
#endif

namespace unwarp {

static constexpr bool hasFeature([[maybe_unused]] const char *Name) {
#ifdef UNWARP_QUOTE_LIST
  for (const char *At = "," UNWARP_QUOTE_LIST(UNWARP_FEATURES) ","; *At; ++At)
    if (const auto Length = __builtin_strlen(Name);
        *At == ',' && __builtin_strncmp(At + 1, Name, Length) == 0 && At[Length + 1] == ',')
      return true;
#endif
  return false;
}

// A bit for each line of features.def that this unit's kernels may use.
static constexpr uint64_t kernelFeatures() {
  uint64_t Bits = 0, Next = 1;
#define UNWARP_FEATURE(Name) Bits |= hasFeature(Name) ? Next : 0, Next *= 2;
#include <unwarp/features.def>
  return Bits;
}

} // namespace unwarp

#endif
