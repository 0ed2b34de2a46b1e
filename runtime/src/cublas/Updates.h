// Products and updates that OpenBLAS lacks, and packed triangles.
#pragma once

#include "Matrices.h"

#include <vector>

namespace unwarp::blas {

/// The first row of a column that is in a triangle of order N, and the row past its last.
inline std::pair<Index, Index> rowsOf(Fill Half, Index N, Index Column) {
  return Half == CUBLAS_FILL_MODE_UPPER ? std::pair<Index, Index>(0, Column + 1)
                                        : std::pair(Column, N);
}

/// One triangle of C = alpha Op(A) Op(B)^T + beta C, by blocks of columns.
template <class T>
void updateTriangle(Conjugate How, Fill Half, Operation Op, int N, int K, const T &Alpha,
                    const T *A, int Lda, const T *B, int Ldb, const T &Beta, T *C, int Ldc) {
  constexpr int Block = 128;
  const bool Plain = Op == CUBLAS_OP_N;
  const Operation Flip = How == Conjugate::Yes ? CUBLAS_OP_C : CUBLAS_OP_T;
  const auto Multiply = [&](Index Top, int Height, Index Left, int Width, T *To, int Ld) {
    invokeBlas(UNWARP_CBLAS(gemm), CblasColMajor, Plain ? Op : Flip, Plain ? Flip : CUBLAS_OP_N,
               Height, Width, isZero(Alpha) ? 0 : K, scalarArgument(Alpha),
               A + Top * (Plain ? 1 : Lda), Lda, B + Left * (Plain ? 1 : Ldb), Ldb,
               scalarArgument(Beta), To, Ld);
  };
  std::vector<T> Square(std::min(N, Block) * Block);
  for (Index Left = 0; Left < N; Left += Block) {
    const int Width = int(std::min<Index>(Block, N - Left));
    T *Columns = C + Left * Ldc;
    const auto [Top, Bottom] = Half == CUBLAS_FILL_MODE_UPPER
                                   ? std::pair<Index, Index>(0, Left)
                                   : std::pair<Index, Index>(Left + Width, N);
    Multiply(Top, int(Bottom - Top), Left, Width, Columns + Top, Ldc);

    copyMatrix(Width, Width, Columns + Left, Ldc, Square.data(), Width);
    Multiply(Left, Width, Left, Width, Square.data(), Width);
    for (Index Column = 0; Column < Width; ++Column) {
      Number<T> *From = numbers(Square.data()) + Column * Width;
      if (How == Conjugate::Yes)
        From[Column] = std::real(From[Column]);
      const auto [First, Last] = rowsOf(Half, Width, Column);
      std::copy(From + First, From + Last, numbers(Columns) + Column * Ldc + Left + First);
    }
  }
}

template <Conjugate How, class T, class Factor>
Status syrkx(Handle H, Fill Half, Operation Op, int N, int K, const T *Alpha, const T *A, int Lda,
             const T *B, int Ldb, const Factor *Beta, T *C, int Ldc) {
  useMatrix("A", A, N, K, Lda, Op);
  useMatrix("B", B, N, K, Ldb, Op);
  useMatrix("C", C, N, N, Ldc);
  const bool Valid = isValid(Half) && isValid(Op) && Alpha && Beta;
  return run(H, Valid && fits(N, K, Lda, Op) && fits(N, K, Ldb, Op) && fits(N, N, Ldc),
             [=, Scale = Scalar(H, Alpha), Keep = Scalar(H, Beta)] {
               updateTriangle(How, Half, Op, N, K, *Scale, A, Lda, B, Ldb, promoted<T>(*Keep), C,
                              Ldc);
             });
}

template <Conjugate How, class Factor>
Status syrkOfType(Handle H, Fill Half, Operation Op, int N, int K, const Factor *Alpha,
                  const void *A, cudaDataType TypeA, int Lda, const Factor *Beta, void *C,
                  cudaDataType TypeC, int Ldc) {
  if (TypeA != CUDA_C_32F || TypeC != CUDA_C_32F)
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return syrk<How>(H, Half, Op, N, K, Alpha, static_cast<const float2 *>(A), Lda, Beta,
                   static_cast<float2 *>(C), Ldc);
}

template <class T> std::vector<T> gathered(int N, const T *X, int Step) {
  std::vector<T> Items(N);
  Vector(X, Step).ofLength(N).read(N, Items.data());
  return Items;
}

/// For a complex matrix that is symmetric, not Hermitian. So are the next two.
template <class T>
Status complexSymv(Handle H, Fill Half, int N, const T *Alpha, const T *A, int Lda, const T *X,
                   int IncX, const T *Beta, T *Y, int IncY) {
  return run(H, isValid(Half) && fits(N, N, Lda) && IncX && IncY && Alpha && Beta,
             [=, Scale = Scalar(H, Alpha), Keep = Scalar(H, Beta)] {
               std::vector<T> Sums = gathered(N, Y, IncY);
               invokeBlas(UNWARP_CBLAS(symm), CblasColMajor, CblasLeft, Half, N, 1, Scale, A, Lda,
                          gathered(N, X, IncX).data(), std::max(N, 1), Keep, Sums.data(),
                          std::max(N, 1));
               Vector(Y, IncY).ofLength(N).write(N, Sums.data());
             });
}

template <class T>
Status complexSyr(Handle H, Fill Half, int N, const T *Alpha, const T *X, int IncX, T *A, int Lda) {
  return run(H, isValid(Half) && fits(N, N, Lda) && IncX && Alpha, [=, Scale = Scalar(H, Alpha)] {
    invokeBlas(UNWARP_CBLAS(syrk), CblasColMajor, Half, CblasNoTrans, N, 1, Scale,
               gathered(N, X, IncX).data(), std::max(N, 1), &One<T>, A, Lda);
  });
}

template <class T>
Status complexSyr2(Handle H, Fill Half, int N, const T *Alpha, const T *X, int IncX, const T *Y,
                   int IncY, T *A, int Lda) {
  return run(H, isValid(Half) && fits(N, N, Lda) && IncX && IncY && Alpha,
             [=, Scale = Scalar(H, Alpha)] {
               invokeBlas(UNWARP_CBLAS(syr2k), CblasColMajor, Half, CblasNoTrans, N, 1, Scale,
                          gathered(N, X, IncX).data(), std::max(N, 1), gathered(N, Y, IncY).data(),
                          std::max(N, 1), &One<T>, A, Lda);
             });
}

/// Calls `Visit(PlaceInMatrix, PlaceInPacked, Count)` for each column of a triangle.
template <class Function>
Status forPackedColumns(Handle H, Fill Half, int N, int Lda, Function Visit) {
  return run(H, isValid(Half) && fits(N, N, Lda), [=] {
    for (Index Column = 0, Place = 0; Column < N; ++Column) {
      const auto [First, Last] = rowsOf(Half, N, Column);
      Visit(Column * Lda + First, std::exchange(Place, Place + Last - First), Last - First);
    }
  });
}

template <class T> Status tpttr(Handle H, Fill Half, int N, const T *Packed, T *A, int Lda) {
  return forPackedColumns(H, Half, N, Lda, [=](Index To, Index From, Index Count) {
    std::copy_n(Packed + From, Count, A + To);
  });
}

template <class T> Status trttp(Handle H, Fill Half, int N, const T *A, int Lda, T *Packed) {
  return forPackedColumns(H, Half, N, Lda, [=](Index From, Index To, Index Count) {
    std::copy_n(A + From, Count, Packed + To);
  });
}

} // namespace unwarp::blas
