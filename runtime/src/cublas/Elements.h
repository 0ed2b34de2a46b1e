// Elements of any of cuBLAS's types, read into and written from the four that BLAS computes in.
#pragma once

#include "Call.h"

#include <cublasLt.h>

#include <memory>

namespace unwarp::blas {

template <class T> constexpr cudaDataType typeOf() {
  if constexpr (std::is_same_v<T, __half>)
    return CUDA_R_16F;
  else if constexpr (std::is_same_v<T, __nv_bfloat16>)
    return CUDA_R_16BF;
  else
    return pick<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);
}

/// 0 for a type that no routine takes.
size_t sizeOf(cudaDataType Type);

inline cudaDataType realTypeOf(cudaDataType Type) {
  return Type == CUDA_C_32F ? CUDA_R_32F : Type == CUDA_C_64F ? CUDA_R_64F : Type;
}

/// Calls `Visit` with a zero of the type in which to compute on `Type`.
template <class Function> auto withWorkType(cudaDataType Type, Function Visit) {
  switch (Type) {
  // Sums of products of bytes are exact in double.
  case CUDA_R_32I:
  case CUDA_R_64F:
    return Visit(0.0);
  case CUDA_C_32F:
    return Visit(float2{});
  case CUDA_C_64F:
    return Visit(double2{});
  default:
    return Visit(0.0F);
  }
}

/// Elements `Step` apart.
struct Vector {
  Vector(const void *Data, Index Step, cudaDataType Type)
      : Data(const_cast<void *>(Data)), Step(Step), Type(Type) {}
  template <class T> Vector(const T *Data, Index Step = 1) : Vector(Data, Step, typeOf<T>()) {}

  /// The rest, after `Count` elements.
  Vector after(Index Count) const {
    return {static_cast<char *>(Data) + Count * Step * Index(sizeOf(Type)), Step, Type};
  }
  /// In BLAS, a vector with a negative step starts at its end.
  Vector ofLength(Index Count) const { return Step < 0 ? after(1 - Count) : *this; }

  template <class Work> void read(Index Count, Work *To) const;
  template <class Work> void write(Index Count, const Work *From) const;

  /// For --check.
  void use(const char *Name, Operand::Use Is, Index Count) const {
    useRuns(Name, Is, Data, sizeOf(Type), 1, Count, Step);
  }

  template <class Work> Work first() const {
    Work Value;
    read(1, &Value);
    return Value;
  }

  void *Data;
  Index Step;
  cudaDataType Type;
};

/// Like a Scalar, for a value whose stored type may be another.
template <class Work> class ConvertedScalar {
public:
  ConvertedScalar(Vector Given, bool OnHost)
      : Given(Given), OnHost(OnHost), Copy(OnHost ? Given.first<Work>() : Work{}) {
    if (!OnHost)
      Given.use("a scalar", Operand::Read, 1);
  }

  Work operator*() const { return OnHost ? Copy : Given.first<Work>(); }

private:
  Vector Given;
  bool OnHost;
  Work Copy;
};

struct Format {
  cudaDataType Type;
  int Ld;
  Operation Op = CUBLAS_OP_N;
  cublasLtOrder_t Order = CUBLASLT_ORDER_COL;

  Index placeOf(Index Row, Index Column) const;
};

/// A stored matrix as OpenBLAS needs it: the matrix itself, or room for a copy by columns.
template <class Work> class Widened {
public:
  /// The sizes are those after the format's operation.
  Widened(const void *Stored, const Format &Layout, int Height, int Width)
      : Rows(Layout.Op == CUBLAS_OP_N ? Height : Width),
        Columns(Layout.Op == CUBLAS_OP_N ? Width : Height),
        Copy(Stored && Layout.Type == typeOf<Work>() && Layout.Order == CUBLASLT_ORDER_COL
                 ? nullptr
                 : std::make_unique_for_overwrite<Work[]>(Rows * Columns)),
        Data(Copy ? Copy.get() : static_cast<Work *>(const_cast<void *>(Stored))),
        Ld(Copy ? std::max(1, int(Rows)) : Layout.Ld) {}

  Work *data() const { return Data; }
  int ld() const { return Ld; }
  Number<Work> &operator()(Index Row, Index Column) const {
    return numbers(Data)[Column * Ld + Row];
  }

  void read(const void *From, const Format &Layout) {
    eachRun(From, Layout, [](Vector Run, Index Count, Work *Own) { Run.read(Count, Own); });
  }

  void write(void *To, const Format &Layout) const {
    eachRun(To, Layout, [](Vector Run, Index Count, Work *Own) { Run.write(Count, Own); });
  }

private:
  template <class Function>
  void eachRun(const void *Stored, const Format &Layout, Function Visit) const {
    if (Stored == Data)
      return;
    // The two interleaved orders have no even step down a column.
    const Index Length = Layout.Order <= CUBLASLT_ORDER_COL32 ? Rows : 1;
    forColumns(Rows, Columns, [&](Index Column) {
      for (Index Row = 0; Row < Rows; Row += Length) {
        Vector Run = Vector(Stored, 1, Layout.Type).after(Layout.placeOf(Row, Column));
        Run.Step = Layout.placeOf(1, 0);
        Visit(Run, Length, Data + Column * Ld + Row);
      }
    });
  }

  Index Rows, Columns;
  std::unique_ptr<Work[]> Copy;
  Work *Data;
  int Ld;
};

} // namespace unwarp::blas
