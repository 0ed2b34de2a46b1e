// BLAS level 1, on vectors of any length and type. A scalar is a vector of one element.
#pragma once

#include "Elements.h"

#include <optional>

namespace unwarp::blas {

enum class Extreme { Largest, Smallest };

/// The type that the program wants the arithmetic in, if it says.
using Arithmetic = std::optional<cudaDataType>;

/// cuBLAS counts from 1, and answers 0 for no elements.
template <class Int> Status findExtreme(Handle H, Extreme Wanted, Index N, Vector X, Int *Result);

Status asum(Handle H, Index N, Vector X, Vector Result, Arithmetic Computed = {});
Status nrm2(Handle H, Index N, Vector X, Vector Result, Arithmetic Computed = {});
Status dot(Handle H, Conjugate How, Index N, Vector X, Vector Y, Vector Result,
           Arithmetic Computed = {});

Status axpy(Handle H, Index N, Vector Alpha, Vector X, Vector Y, Arithmetic Computed = {});
Status scal(Handle H, Index N, Vector Alpha, Vector X, Arithmetic Computed = {});
Status copy(Handle H, Index N, Vector X, Vector Y);
Status swap(Handle H, Index N, Vector X, Vector Y);

Status rot(Handle H, Index N, Vector X, Vector Y, Vector Cosine, Vector Sine,
           Arithmetic Computed = {});
Status rotm(Handle H, Index N, Vector X, Vector Y, Vector Matrix, Arithmetic Computed = {});
Status rotg(Handle H, Vector A, Vector B, Vector Cosine, Vector Sine, Arithmetic Computed = {});
Status rotmg(Handle H, Vector D1, Vector D2, Vector X1, Vector Y1, Vector Matrix,
             Arithmetic Computed = {});

// A cosine has the real type of its sine.

inline Status rotOfType(Handle H, Index N, Vector X, Vector Y, const void *Cosine, Vector Sine,
                        cudaDataType Computed) {
  return rot(H, N, X, Y, {Cosine, 1, realTypeOf(Sine.Type)}, Sine, Computed);
}

inline Status rotgOfType(Handle H, void *A, Vector B, void *Cosine, Vector Sine,
                         cudaDataType Computed) {
  return rotg(H, {A, 1, B.Type}, B, {Cosine, 1, realTypeOf(Sine.Type)}, Sine, Computed);
}

} // namespace unwarp::blas
