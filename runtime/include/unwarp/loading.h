// A CUDA file that opens the driver by its name, as libcu++ does, gets the one that runs its
// kernels.
#ifndef UNWARP_LOADING_H
#define UNWARP_LOADING_H

namespace unwarp {

// The path of our library of that name, or else the name itself. It lasts until the next call.
const char *ownLibraryOr(const char *Name) noexcept;

} // namespace unwarp

#ifndef __UNWARP_PARSE__
extern "C" {
void *unwarp_system_dlopen(const char *, int) noexcept __asm__("dlopen");
void *dlopen(const char *, int) noexcept __asm__("unwarp_dlopen");

// Each program or library has its own, since the search depends on who calls.
__attribute__((used, visibility("hidden"))) inline void *unwarp_dlopen(const char *Name,
                                                                       int Mode) noexcept {
  return unwarp_system_dlopen(unwarp::ownLibraryOr(Name), Mode);
}
}
#endif

#endif
