// Before Armv8.4, only an exclusive pair that succeeds is one access to 16 bytes.
#ifdef __aarch64__

#include <cstdint>

namespace unwarp::ptx {

/// Declared in <unwarp/ptx/registers.h>.
void copyWhole(void *To, const void *From) noexcept {
  uint64_t Low, High, OldLow, OldHigh;
  unsigned Failed;
  __asm__ volatile("1: ldaxp %[Low], %[High], [%[From]]\n"
                   "   stxp %w[Failed], %[Low], %[High], [%[From]]\n"
                   "   cbnz %w[Failed], 1b\n"
                   "2: ldxp %[OldLow], %[OldHigh], [%[To]]\n"
                   "   stlxp %w[Failed], %[Low], %[High], [%[To]]\n"
                   "   cbnz %w[Failed], 2b"
                   : [Low] "=&r"(Low), [High] "=&r"(High), [OldLow] "=&r"(OldLow),
                     [OldHigh] "=&r"(OldHigh), [Failed] "=&r"(Failed)
                   : [From] "r"(From), [To] "r"(To)
                   : "memory");
}

} // namespace unwarp::ptx

#endif
