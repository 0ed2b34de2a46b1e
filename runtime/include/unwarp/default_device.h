// NVRTC's -default-device includes this. The name tells the translator that the file's functions
// are device functions even without the keyword.
#ifndef UNWARP_DEFAULT_DEVICE_H
#define UNWARP_DEFAULT_DEVICE_H

struct UnwarpDefaultDevice;

#endif
