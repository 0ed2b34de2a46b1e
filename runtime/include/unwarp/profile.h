// Marks in the trace that UNWARP_PROFILE writes. They do nothing when it is off.
#ifndef UNWARP_PROFILE_H
#define UNWARP_PROFILE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Nested ranges of the calling thread. Both return the range's depth from 0; a pop with no open
// range returns -1. The depth is kept with profiling off too.
int unwarpPushRange(const char *Name);
int unwarpPopRange(void);

// Ranges that may overlap, and end on another thread.
uint64_t unwarpStartRange(const char *Name);
void unwarpEndRange(uint64_t Range);

void unwarpMark(const char *Name);

#ifdef __cplusplus
}
#endif

#endif
