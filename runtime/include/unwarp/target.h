// The instruction set of kernels. Host code keeps the compiler's default, and with it its ABI and
// its floating-point results.
#ifndef UNWARP_TARGET_H
#define UNWARP_TARGET_H

namespace unwarp {

// Ends the program with a message if the CPU lacks any of these comma-separated features.
void requireCpuFeatures(const char *features);

} // namespace unwarp

// The driver passes a bare list, such as -DUNWARP_FEATURES=avx2,fma, which survives any shell.
#if defined(UNWARP_FEATURES) && !defined(__UNWARP_PARSE__)

#define UNWARP_QUOTE_WORDS(...) #__VA_ARGS__
#define UNWARP_QUOTE_LIST(...) UNWARP_QUOTE_WORDS(__VA_ARGS__)
#define UNWARP_KERNEL_TARGET __attribute__((target(UNWARP_QUOTE_LIST(UNWARP_FEATURES))))

// Runs ahead of the program's own constructors, which may launch kernels.
__attribute__((constructor(101))) static void unwarpCheckKernelTarget() {
  unwarp::requireCpuFeatures(UNWARP_QUOTE_LIST(UNWARP_FEATURES));
}

#else
#define UNWARP_KERNEL_TARGET
#endif

namespace unwarp {

static constexpr bool hasFeature([[maybe_unused]] const char *Name) {
#ifdef UNWARP_QUOTE_LIST
  for (const char *At = UNWARP_QUOTE_LIST(UNWARP_FEATURES); *At; ++At)
    if (__builtin_strncmp(At, Name, __builtin_strlen(Name)) == 0)
      return true;
#endif
  return false;
}

} // namespace unwarp

#endif
