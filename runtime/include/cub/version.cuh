// The release of CUB whose interface these headers follow.
#ifndef UNWARP_CUB_VERSION_CUH
#define UNWARP_CUB_VERSION_CUH

#define CUB_VERSION 200800
#define CUB_MAJOR_VERSION (CUB_VERSION / 100000)
#define CUB_MINOR_VERSION (CUB_VERSION / 100 % 1000)
#define CUB_SUBMINOR_VERSION (CUB_VERSION % 100)

#endif
