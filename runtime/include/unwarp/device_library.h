// What takes the place of the C library's output and heap in device code. Called on the host, each
// is the host's own function.
#ifndef UNWARP_DEVICE_LIBRARY_H
#define UNWARP_DEVICE_LIBRARY_H

#include <new>
#include <stddef.h>

namespace unwarp {

namespace buffered {
// The text appears when the host next waits for the device.
__attribute__((format(printf, 1, 2))) int devicePrintf(const char *Format, ...);
} // namespace buffered
namespace at_once {
__attribute__((format(printf, 1, 2))) int devicePrintf(const char *Format, ...);
} // namespace at_once

#if defined(__CUDACC_DEBUG__) || defined(__DEVICE_EMULATION__)
using at_once::devicePrintf;
#else
using buffered::devicePrintf;
#endif

// Blocks come from the host's allocator, and count against cudaLimitMallocHeapSize.
__attribute__((malloc, alloc_size(1))) void *deviceMalloc(size_t Size) noexcept;
void deviceFree(void *Block) noexcept;

// Counts a block from elsewhere against the limit, unless it is null or does not fit.
bool addToDeviceHeap(void *Block, size_t Size) noexcept;
// Stops counting the block that holds Address, if there is one.
void removeFromDeviceHeap(const volatile void *Address) noexcept;

enum class NewForm : bool { Object, Array };
// Null when the heap is full. An Alignment of 0 is the default one.
void *deviceNew(size_t Size, size_t Alignment, NewForm Form);

// Waits for the device, unless the process is exiting.
void libraryUnloads() noexcept;

// Work that is still queued may run this file's code. This comes after its static destructors,
// which may be what tells a kernel to stop.
#if defined(__PIC__) && !defined(__PIE__) && !defined(__UNWARP_PARSE__)
__attribute__((destructor(101))) static void waitBeforeUnloading() { libraryUnloads(); }
#endif

} // namespace unwarp

#endif
