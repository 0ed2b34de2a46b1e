#include <unwarp/math.h>

#include <pmmintrin.h>

void unwarp::math::setProcessorFlushing(bool Flushes) {
  constexpr unsigned Bits = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
  // Reading the register is much cheaper than writing it.
  if (const unsigned Now = _mm_getcsr(); (Now & Bits) != (Flushes ? Bits : 0))
    _mm_setcsr(Flushes ? Now | Bits : Now & ~Bits);
}
