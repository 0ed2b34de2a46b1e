// Surface reads and writes. X counts bytes.
#ifndef UNWARP_TEXTURE_SURFACE_H
#define UNWARP_TEXTURE_SURFACE_H

#include <surface_types.h>
#include <unwarp/attributes.h>
#include <unwarp/texture/descriptors.h>

namespace unwarp::texel {

UNWARP_VECTOR int clampBelow(int Index, int Count) {
  const int Capped = Index < Count ? Index : Count - 1;
  return Capped < 0 ? 0 : Capped;
}

// Ends the grid: X is no multiple of Size, or else the place lies outside the surface.
UNWARP_OPAQUE void failSurfaceAccess(int X, int Y, int Z, int Size);

// Calls Access with the element's address, unless it lies outside.
template <class T, class Function>
UNWARP_INLINE void atElement(cudaSurfaceObject_t Object, int X, int Y, int Z,
                             cudaSurfaceBoundaryMode Mode, const Function &Access) {
  const Surface *Array = reinterpret_cast<const Surface *>(Object);
  const int Places = Array->RowBytes - int(sizeof(T)) + 1;
  const bool Misaligned = (X & (int(sizeof(T)) - 1)) != 0;
  if (Mode == cudaBoundaryModeClamp) {
    X = clampBelow(X, Places) | (X & (int(sizeof(T)) - 1));
    Y = clampBelow(Y, Array->Height);
    Z = clampBelow(Z, Array->Depth);
  }
  const bool Inside = ((X | Y | Z) >= 0) & (X < Places) & (Y < Array->Height) & (Z < Array->Depth);
  if (Misaligned | (!Inside & (Mode == cudaBoundaryModeTrap)))
    failSurfaceAccess(X, Y, Z, sizeof(T));
  if (Inside)
    Access(
        reinterpret_cast<T *>(Array->Base + (long(Z) * Array->Height + Y) * Array->RowBytes + X));
}

} // namespace unwarp::texel

#define UNWARP_SURFACE(name, Row, Slice, ...)                                                      \
  template <class T>                                                                               \
  UNWARP_INLINE void name##read(T *Result, cudaSurfaceObject_t Object, __VA_ARGS__,                \
                                cudaSurfaceBoundaryMode Mode = cudaBoundaryModeTrap) {             \
    T Value{};                                                                                     \
    unwarp::texel::atElement<T>(Object, X, Row, Slice, Mode, [&](T *At) { Value = *At; });         \
    *Result = Value;                                                                               \
  }                                                                                                \
  template <class T>                                                                               \
  UNWARP_INLINE T name##read(cudaSurfaceObject_t Object, __VA_ARGS__,                              \
                             cudaSurfaceBoundaryMode Mode = cudaBoundaryModeTrap) {                \
    T Value{};                                                                                     \
    unwarp::texel::atElement<T>(Object, X, Row, Slice, Mode, [&](T *At) { Value = *At; });         \
    return Value;                                                                                  \
  }                                                                                                \
  template <class T>                                                                               \
  UNWARP_INLINE void name##write(T Value, cudaSurfaceObject_t Object, __VA_ARGS__,                 \
                                 cudaSurfaceBoundaryMode Mode = cudaBoundaryModeTrap) {            \
    unwarp::texel::atElement<T>(Object, X, Row, Slice, Mode, [&](T *At) { *At = Value; });         \
  }

// clang-format off
UNWARP_SURFACE(surf1D, 0, 0, int X)
UNWARP_SURFACE(surf2D, Y, 0, int X, int Y)
UNWARP_SURFACE(surf3D, Y, Z, int X, int Y, int Z)
UNWARP_SURFACE(surf1DLayered, 0, Layer, int X, int Layer)
UNWARP_SURFACE(surf2DLayered, Y, Layer, int X, int Y, int Layer)
UNWARP_SURFACE(surfCubemap, Y, Face, int X, int Y, int Face)
UNWARP_SURFACE(surfCubemapLayered, Y, LayerFace, int X, int Y, int LayerFace)
// clang-format on
#undef UNWARP_SURFACE

#endif
