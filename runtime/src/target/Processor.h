// What the runtime does differently on each instruction set.
//
//   floatControl, setFloatControl   the register in which `FlushBits` turn subnormals into zeros
//   saveIfDefault, restoreFlags     fegetenv and fesetenv for a thread whose settings are the
//                                   default ones. Those take as long as a small launch
//   prefetchToWrite
#pragma once

#include <fenv.h>
#include <fpu_control.h>

#if defined(__x86_64__)

#include <pmmintrin.h>

namespace unwarp::processor {

inline constexpr unsigned FlushBits = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
inline unsigned floatControl() { return _mm_getcsr(); }
inline void setFloatControl(unsigned Bits) { _mm_setcsr(Bits); }

inline bool saveIfDefault(fenv_t &Saved) {
  fpu_control_t Control = 0;
  _FPU_GETCW(Control);
  Saved.__mxcsr = floatControl();
  return Control == _FPU_DEFAULT && (Saved.__mxcsr & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK;
}

inline void restoreFlags(const fenv_t &Saved) {
  if (floatControl() != Saved.__mxcsr)
    setFloatControl(Saved.__mxcsr);
}

inline void prefetchToWrite(const char *Address) {
  __asm__ volatile("prefetchw %0" : : "m"(*Address));
}

} // namespace unwarp::processor

#elif defined(__aarch64__)

namespace unwarp::processor {

/// FPCR.FZ, which covers operands and results alike.
inline constexpr unsigned FlushBits = 1U << 24;

inline unsigned floatControl() {
  fpu_control_t Control = 0;
  _FPU_GETCW(Control);
  return Control;
}

inline void setFloatControl(unsigned Bits) { _FPU_SETCW(Bits); }

inline bool saveIfDefault(fenv_t &Saved) {
  _FPU_GETFPSR(Saved.__fpsr);
  Saved.__fpcr = floatControl();
  return Saved.__fpcr == _FPU_DEFAULT;
}

inline void restoreFlags(const fenv_t &Saved) {
  if (floatControl() != Saved.__fpcr)
    setFloatControl(Saved.__fpcr);
  _FPU_SETFPSR(Saved.__fpsr);
}

inline void prefetchToWrite(const char *Address) { __builtin_prefetch(Address, 1); }

} // namespace unwarp::processor

#else
#error "unwarp runs on x86-64 and AArch64"
#endif
