#include "Elements.h"

#include <cmath>

namespace unwarp::blas {
namespace {

/// Calls `Visit` with a null pointer to the C++ type of `Type`, if there is one.
template <class Function> void withType(cudaDataType Type, Function Visit) {
  const auto Try = [&]<class T>(cudaDataType Known, T) {
    if (Type == Known)
      Visit(static_cast<T *>(nullptr));
  };
  Try(CUDA_R_8I, int8_t());
  Try(CUDA_C_8I, char2());
  Try(CUDA_R_32I, int32_t());
  Try(CUDA_R_16F, __half());
  Try(CUDA_R_16BF, __nv_bfloat16());
  Try(CUDA_R_32F, float());
  Try(CUDA_R_64F, double());
  Try(CUDA_C_32F, float2());
  Try(CUDA_C_64F, double2());
}

template <class T> constexpr bool IsPair = IsComplex<T> || std::is_same_v<T, char2>;

template <class To, class From> To convert(const From &Value) {
  if constexpr (IsPair<To> && IsPair<From>)
    return {decltype(To::x)(Value.x), decltype(To::x)(Value.y)};
  else if constexpr (IsPair<To>)
    return {convert<decltype(To::x)>(Value), 0};
  else if constexpr (IsPair<From>)
    return convert<To>(Value.x);
  else if constexpr (std::is_class_v<From>)
    return convert<To>(float(Value));
  else if constexpr (std::is_same_v<To, int32_t>)
    return To(std::llrint(Value));
  else if constexpr (std::is_integral_v<To>)
    return To(std::lrint(std::clamp<double>(Value, INT8_MIN, INT8_MAX)));
  else
    return To(Value);
}

template <class From, class To>
void convertRun(const From *Source, Index SourceStep, Index Count, To *Target, Index TargetStep) {
  if (SourceStep == 1 && TargetStep == 1)
    std::transform(Source, Source + Count, Target,
                   [](const From &Value) { return convert<To>(Value); });
  else
    for (Index I = 0; I < Count; ++I)
      Target[I * TargetStep] = convert<To>(Source[I * SourceStep]);
}

} // namespace

size_t sizeOf(cudaDataType Type) {
  size_t Size = 0;
  withType(Type, [&]<class T>(T *) { Size = sizeof(T); });
  return Size;
}

template <class Work> void Vector::read(Index Count, Work *To) const {
  withType(Type, [&]<class T>(T *) { convertRun(static_cast<T *>(Data), Step, Count, To, 1); });
}

template <class Work> void Vector::write(Index Count, const Work *From) const {
  withType(Type, [&]<class T>(T *) { convertRun(From, 1, Count, static_cast<T *>(Data), Step); });
}

#define UNWARP_WORK_TYPE(Work)                                                                     \
  template void Vector::read(Index, Work *) const;                                                 \
  template void Vector::write(Index, const Work *) const;
UNWARP_WORK_TYPE(float)
UNWARP_WORK_TYPE(double)
UNWARP_WORK_TYPE(float2)
UNWARP_WORK_TYPE(double2)

Index Format::placeOf(Index Row, Index Column) const {
  // The other orders keep strips of 32 columns together.
  const Index Strip = Column / 32 * Ld, Across = Column % 32;
  switch (Order) {
  case CUBLASLT_ORDER_COL:
    return Column * Ld + Row;
  case CUBLASLT_ORDER_ROW:
    return Row * Ld + Column;
  case CUBLASLT_ORDER_COL32:
    return Strip + Row * 32 + Across;
  case CUBLASLT_ORDER_COL4_4R2_8C:
    return Strip + Row / 8 * 256 + Row % 2 * 128 + Across / 4 * 16 + Row % 8 / 2 * 4 + Across % 4;
  default:
    return Strip + Row / 32 * 1024 + ((Row % 8 / 2 * 4 + Row % 32 / 8) * 2 + Row % 2) * 32 + Across;
  }
}

} // namespace unwarp::blas
